import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execaNode } from 'execa';
import t from 'tap';
import { JsonStore } from './json-store.js';
import { tempFolder } from './testing/temp-folder.js';

function open(file) {
  const reports = [];
  const store = new JsonStore({ file, version: 1, empty: [], isValid: Array.isArray, report: (m) => reports.push(m) });
  return { store, reports };
}

t.test('a store starts empty, and writes a private, versioned file', async (t) => {
  const file = path.join(tempFolder(t), 'state', 'list.json');
  const { store } = open(file);
  t.strictSame(store.read(), []);
  await store.update((list) => [...list, 'a']);
  t.equal(readFileSync(file, 'utf8'), '{"version":1,"data":["a"]}\n');
  t.equal(statSync(file).mode & 0o777, 0o600);
  t.equal(statSync(path.dirname(file)).mode & 0o777, 0o700);
});

t.test('processes that update at once lose nothing, and a reader sees their work', async (t) => {
  const file = path.join(tempFolder(t), 'list.json');
  const { store } = open(file);
  t.strictSame(store.read(), []);
  const writer = new URL('testing/append-numbers.ts', import.meta.url);
  await Promise.all(['a', 'b', 'c'].map((name) => execaNode(writer, [file, name], { nodeOptions: ['--import=tsx'] })));
  t.equal(new Set(store.read()).size, 60);
});

for (const content of ['{"version":1,"da', '', 'null', '{"version":1,"data":{}}', '["no version"]']) {
  t.test(`a file that holds ${content || 'nothing'} is set aside whole and reported once`, async (t) => {
    const folder = tempFolder(t);
    const file = path.join(folder, 'list.json');
    writeFileSync(file, content);
    const { store, reports } = open(file);
    t.strictSame(store.read(), []);
    t.strictSame(await store.update((list) => [...list, 'a']), ['a']);

    const aside = path.join(
      folder,
      readdirSync(folder).find((name) => name.includes('corrupt')),
    );
    t.equal(readFileSync(aside, 'utf8'), content);
    t.strictSame(reports, [`${file} was corrupt, so Lockstep starts it afresh. Its content is kept in ${aside}.`]);
  });
}

t.test('a file of a later release is left alone', async (t) => {
  const file = path.join(tempFolder(t), 'list.json');
  writeFileSync(file, '{"version":2,"data":["later"]}');
  const { store, reports } = open(file);
  const message = `${file} was written by a newer Lockstep. Update Lockstep to use it.`;
  t.strictSame(store.read(), []);
  t.strictSame(reports, [message]);
  await t.rejects(
    store.update(() => ['a']),
    { message },
  );
  t.equal(readFileSync(file, 'utf8'), '{"version":2,"data":["later"]}');
});

t.test('an exit can wait for the updates that nobody awaited', async (t) => {
  const file = path.join(tempFolder(t), 'list.json');
  open(file).store.update(() => ['last']);
  await JsonStore.settled();
  t.strictSame(open(file).store.read(), ['last']);
});

t.test('a change that throws frees the lock for the next one', async (t) => {
  const { store } = open(path.join(tempFolder(t), 'list.json'));
  await t.rejects(
    store.update(() => JSON.parse('{')),
    SyntaxError,
  );
  t.strictSame(await store.update(() => ['a']), ['a']);
});

t.test('a lock that cannot be made at all is not waited for', { timeout: 15_000 }, async (t) => {
  // Root may write anywhere, but not even root can add ".lock" to the longest name.
  const { store } = open(path.join(tempFolder(t), 'x'.repeat(255)));
  await t.rejects(
    store.update(() => ['a']),
    { code: 'ENAMETOOLONG' },
  );
});
