import { once } from 'node:events';
import { chownSync, existsSync, mkdirSync, readdirSync } from 'node:fs';
import t from 'tap';
import { WebSocket } from 'ws';
import { newUser } from '../install/testing/new-user.js';
import { checkSocketPath } from '../wire/socket-owner.js';

t.test(
  "an engine that fails to start ends the listener in the engine's words, and its waiting client too",
  async (t) => {
    const user = await newUser(t);
    await user.run('/usr/bin/mkfifo', ['go']);
    const script = '#!/bin/sh\necho started >&2\nread -r _ < "$HOME/go"\necho "Out of plums." >&2\nexit 3';
    const engine = user.write('codex', script, 0o755);
    const listener = user.gateway(['codex-shim', '--codex', engine, '--', 'app-server', '--listen', 'unix://'], {
      env: { CODEX_HOME: user.root },
    });
    await once(listener.stderr, 'data');

    const folder = `${user.root}/app-server-control`;
    const client = new WebSocket(`ws+unix://${folder}/app-server-control.sock`, {
      finishRequest: (request) => request.end(() => user.write('go', '\n')),
    });
    await once(client, 'error');
    t.match(await listener, { exitCode: 2, stderr: /exited with code 3 before it listened[^]*Out of plums/ });
    t.strictSame([readdirSync(folder), readdirSync(`${user.root}/tmp`)], [[], []]);
  },
);

t.test('a listener that is stopped while its engine starts ends at once, and blames nobody', async (t) => {
  const user = await newUser(t);
  const engine = user.write('codex', '#!/bin/sh\necho started >&2\nread -r _', 0o755);
  const address = `unix://${user.root}/app.sock`;
  const listener = user.gateway(['codex-shim', '--codex', engine, '--', 'app-server', '--listen', address]);
  await once(listener.stderr, 'data');
  listener.kill('SIGTERM');

  const { exitCode, stderr } = await listener;
  t.strictSame([exitCode, stderr], [0, 'started']);
  t.strictSame([existsSync(`${user.root}/app.sock`), readdirSync(`${user.root}/tmp`)], [false, []]);
});

t.test('a ~ in the address, which no shell expands there, is the home folder', async (t) => {
  const user = await newUser(t);
  const taken = user.write('app.sock', '');
  const { stderr } = await user.gateway([
    'codex-shim',
    '--codex',
    'x',
    '--',
    'app-server',
    '--listen',
    'unix://~/app.sock',
  ]);
  t.match(stderr, `${taken} exists`);
});

t.test("another user's folder is refused", async (t) => {
  const folder = process.getuid() === 0 ? (await newUser(t)).file('theirs') : '/';
  if (!existsSync(folder)) {
    mkdirSync(folder, { mode: 0o700 });
    chownSync(folder, 12_345, 12_345);
  }
  t.throws(() => checkSocketPath(`${folder}/app.sock`), /belongs to another user/);
});
