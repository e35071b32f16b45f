import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync } from 'node:fs';
import t from 'tap';
import { tempFolder } from '../base/testing/temp-folder.js';
import { WATCHDOG } from './listening-engine.js';

/** This process reaps nothing during `spawnSync`, like a container's first process that is slow to. */
async function watch(t, script) {
  const engine = spawn('/bin/sh', ['-c', `${script}; echo ready; read -r _`], { detached: true });
  await once(engine.stdout, 'data');
  const folder = mkdtempSync(`${tempFolder(t)}/engine-`);
  const { stderr } = spawnSync('/bin/sh', ['-xc', WATCHDOG, String(engine.pid), folder], { encoding: 'utf8' });
  const [, signal] = await once(engine, 'exit');
  return { signal, pauses: stderr.match(/sleep/g).length, hasFolder: existsSync(folder) };
}

t.test('it ends with its engine, though nobody has reaped that', { skip: process.platform !== 'linux' }, async (t) => {
  const { signal, pauses, hasFolder } = await watch(t, ':');
  t.strictSame([signal, hasFolder], ['SIGTERM', false]);
  t.ok(pauses < 11, `it paused ${pauses} times of 11`);
});

t.test('an engine that will not end is killed', async (t) => {
  t.strictSame(await watch(t, 'trap "" TERM'), { signal: 'SIGKILL', pauses: 11, hasFolder: false });
});
