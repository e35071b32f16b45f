import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { createEventLog } from './event-log.js';
import { tempFolder } from './testing/temp-folder.js';

t.test('an event is one private, versioned line with short fields', async (t) => {
  const folder = path.join(tempFolder(t), 'state');
  createEventLog(folder)('model_switch_deferred', { reason: 'a\nb', long: 'x'.repeat(9000) });
  const file = path.join(folder, 'events.jsonl');
  const { time, ...line } = JSON.parse(readFileSync(file, 'utf8'));
  t.strictSame(line, { version: 1, event: 'model_switch_deferred', reason: 'a\nb', long: 'x'.repeat(500) });
  t.equal(new Date(time).toISOString(), time);
  t.equal(statSync(file).mode & 0o777, 0o600);
});

t.test('the log never passes two files of about 1 MiB, and ends with the newest event', async (t) => {
  const folder = tempFolder(t);
  const log = createEventLog(folder);
  for (let index = 0; index < 7000; index++) log('filler', { index, text: 'x'.repeat(500) });
  t.strictSame(readdirSync(folder).sort(), ['events.1.jsonl', 'events.jsonl']);
  for (const name of readdirSync(folder)) t.ok(statSync(path.join(folder, name)).size < 2 ** 20 + 1000);
  t.match(readFileSync(path.join(folder, 'events.jsonl'), 'utf8').trimEnd().split('\n').at(-1), '"index":6999');
});

t.test('a folder that cannot be written costs only the line', async (t) => {
  const blocker = path.join(tempFolder(t), 'file');
  writeFileSync(blocker, '');
  t.doesNotThrow(() => createEventLog(path.join(blocker, 'state'))('started'));
});
