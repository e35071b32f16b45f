// The shim as a process, in front of shell scripts that go wrong in ways that a real engine cannot be made to.

import { once } from 'node:events';
import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import t from 'tap';

const MAIN = fileURLToPath(new URL('../../../dist/adapter/cli/main.js', import.meta.url));
const INITIALIZE = '{"id":1,"method":"initialize","params":{}}\n';
const ANSWER = `read -r request; echo '{"id":1,"result":{}}'`;

function shim(t, script, args = ['app-server']) {
  const home = t.testdir({ '.config': { lockstep: { 'config.json': '{"providers":[]}' } } });
  const engine = path.join(home, 'codex');
  if (script !== undefined) {
    writeFileSync(engine, `#!/bin/sh\n${script}\n`);
    chmodSync(engine, 0o700);
  }
  const env = { HOME: home, PATH: process.env.PATH };
  const child = execa(process.execPath, [MAIN, 'codex-shim', '--codex', engine, '--', ...args], {
    env,
    extendEnv: false,
    cwd: home,
    reject: false,
  });
  child.stdin.write(INITIALIZE);
  return child;
}

t.test('another command keeps its arguments, output and exit code', async (t) => {
  const result = await shim(t, 'printf "[%s]" "$@"; echo warning >&2; exit 7', ['exec', '', 'a b', '--config', '--']);
  t.match(result, { stdout: '[exec][][a b][--config][--]', stderr: 'warning', exitCode: 7 });
});

t.test('another command gets our signal, and we end by it too', async (t) => {
  const child = shim(t, 'echo ready; exec sleep 60', ['exec']);
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  t.equal((await child).signal, 'SIGTERM');
});

for (const args of [['--version'], ['app-server']]) {
  t.test(`${args}: a missing engine is one clear error`, async (t) => {
    const { exitCode, stderr } = await shim(t, undefined, args);
    t.equal(exitCode, 2);
    t.match(stderr, /^gateway: The engine .*codex does not exist\. Check the path of the Codex binary\.$/);
  });

  t.test(`${args}: an engine that leads back to us is one clear error`, async (t) => {
    const { exitCode, stderr } = await shim(
      t,
      `exec '${process.execPath}' '${MAIN}' codex-shim --codex "$0" -- "$@"`,
      args,
    );
    t.equal(exitCode, 2);
    t.match(
      stderr,
      /^gateway: The engine .* leads back to Lockstep\. Give --codex the path of the real Codex binary\.$/,
    );
  });
}

t.test('an engine that exits before it answers shows its words and its code', async (t) => {
  const { exitCode, stdout, stderr } = await shim(t, 'read -r request; echo "Bad config." >&2; exit 2');
  t.match({ exitCode, stderr }, { exitCode: 2, stderr: 'Bad config.' });
  t.match(JSON.parse(stdout), { id: 1, error: { message: 'exited with code 2: Bad config.' } });
});

t.test(
  "an engine that loses the race for its database is started again, and a launcher's banner is kept off stdout",
  async (t) => {
    const lose = 'touch tried; echo "failed to initialize sqlite state runtime" >&2; exit 1';
    const result = await shim(t, `[ -e tried ] || { ${lose}; }; echo Welcome; ${ANSWER}`);
    t.match(result, { exitCode: 0, stderr: 'Welcome' });
    t.equal(result.stdout, '{"id":1,"result":{}}');
  },
);

t.test("a launcher's child that ignores SIGTERM ends with the session", async (t) => {
  const child = shim(t, `trap '' TERM; sleep 60 & echo "{\\"method\\":\\"pid\\",\\"params\\":$!}"; wait`);
  const [line] = await once(child.stdout, 'data');
  child.stdin.end();
  await child;
  const { stdout: state } = await execa('ps', ['-o', 'stat=', '-p', String(JSON.parse(line).params)], {
    reject: false,
  });
  t.match(state, /^(Z.*)?$/);
});

t.test('an engine that floods a client which has stopped reading is held up, and ends with the session', async (t) => {
  const flood = `yes '{"method":"future/tell"}' | head -c 50000000; touch done`;
  const home = t.testdir({ codex: `#!/bin/sh\n${flood}\n` });
  chmodSync(path.join(home, 'codex'), 0o700);
  const options = { cwd: home, env: { HOME: home }, buffer: false, reject: false };
  const child = execa(process.execPath, [MAIN, 'codex-shim', '--codex', './codex', '--', 'app-server'], options);
  await once(child.stdout, 'readable');
  child.stdin.end();
  await once(child, 'exit');
  child.stdout.destroy();
  t.notOk(existsSync(path.join(home, 'done')));
});
