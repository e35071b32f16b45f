import { existsSync, readFileSync, rmSync } from 'node:fs';
import t from 'tap';
import { newUser } from '../testing/new-user.js';

const LAUNCHCTL = `#!/bin/sh
case $1 in
  getenv) IFS= read -r value < "$HOME/session" && printf '%s\\n' "$value" ;;
  setenv) printf '%s\\n' "$3" > "$HOME/session" ;;
  unsetenv) : > "$HOME/session" ;;
esac`;

const engineScript = (version) => `#!/bin/sh\nprintf '%s|' ${version} "$@"\nexit 7`;

async function macUser(t) {
  const user = await newUser(t);
  user.write(`${user.bin}/launchctl`, LAUNCHCTL, 0o755);
  user.write('session', '');
  user.write(user.configFile, '{"providers": []}');
  const engine = user.write('Codex\n`app`/codex', engineScript('one'), 0o755);
  return {
    ...user,
    engine,
    wrapper: user.file('.local/share/lockstep/codex'),
    agent: user.file('Library/LaunchAgents/dev.lockstep.desktop.plist'),
    session: () => readFileSync(user.file('session'), 'utf8').trimEnd(),
    register: () => user.gateway(['desktop', 'register', '--codex', engine]),
  };
}

t.test('the wrapper runs the current engine with no Node on the PATH, whatever the paths hold', async (t) => {
  const user = await macUser(t);
  t.match(await user.register(), { exitCode: 0 });
  t.equal(user.session(), user.wrapper);
  t.match(await user.run(user.wrapper, ['a b', '$x']), { exitCode: 7, stdout: 'one|a b|$x|' });
  t.match(await user.gateway(['desktop', 'status']), { exitCode: 0, stdout: /^ok/ });

  user.write(user.engine, engineScript('two'));
  t.match(await user.run(user.wrapper, []), { stdout: 'two|' });
  t.match(await user.gateway(['desktop', 'register', '--codex', user.wrapper]), { stderr: /leads back to Lockstep/ });

  rmSync(user.engine);
  t.match(await user.run(user.wrapper, []), { exitCode: 2, stderr: /does not exist/ });
  t.match(await user.gateway(['desktop', 'status']), { exitCode: 1, stdout: /has gone[^]*register` again/ });
  t.match(await user.register(), { exitCode: 2, stderr: /There is no program at/ });

  await user.gateway(['desktop', 'unregister']);
  t.strictSame([user.session(), existsSync(user.wrapper), existsSync(user.agent)], ['', false, false]);
});

t.test('once Lockstep has been removed, the wrapper runs the engine alone', async (t) => {
  const user = await macUser(t);
  await user.register();
  user.write(user.wrapper, readFileSync(user.wrapper, 'utf8').replaceAll('cli/main.js', 'cli/removed.js'));
  t.match(await user.run(user.wrapper, ['app-server']), { stdout: 'one|app-server|', stderr: /runs without it/ });
});

t.test("another tool's value is never replaced: not by register, at login, or by unregister", async (t) => {
  const user = await macUser(t);
  await user.register();
  const [file, ...args] = [...readFileSync(user.agent, 'utf8').matchAll(/^ {4}<string>([^<]*)<\/string>/gm)].map(
    ([, text]) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code)),
  );
  user.write('session', '');
  t.match(await user.gateway(['desktop', 'status']), { exitCode: 1, stdout: /is not set/ });
  await user.run(file, args);
  t.equal(user.session(), user.wrapper, 'a login sets it');

  user.write('session', '/opt/other\n');
  await user.run(file, args);
  t.match(await user.register(), { exitCode: 2, stderr: /already \/opt\/other/ });
  await user.gateway(['desktop', 'unregister']);
  t.equal(user.session(), '/opt/other');
});

t.test("without launchctl the user is told the variable, and npm's launcher needs no Node on the PATH", async (t) => {
  const user = await newUser(t);
  user.write(user.configFile, '{"providers": []}');
  t.match(await user.gateway(['desktop', 'register']), { exitCode: 0, stdout: /with CODEX_CLI_PATH='/ });
  const wrapper = user.file('.local/share/lockstep/codex');
  t.match(await user.run(wrapper, ['--version']), { stdout: /^codex-cli \d/ });

  user.write(wrapper, readFileSync(wrapper, 'utf8').replaceAll(process.execPath, '/upgraded/node'));
  t.match(await user.run(wrapper, ['--version']), { stdout: /^codex-cli \d/, stderr: /runs without it/ });
});

const RESOURCES = 'Applications/ChatGPT.app/Contents/Resources';

t.test("the app's engine is found in each layout, before the one on the PATH", async (t) => {
  const user = await macUser(t);
  user.write(`${user.bin}/codex`, engineScript('path'), 0o755);
  // Each wins over those before it.
  for (const place of [
    '.local/lib/chatgpt/resources/codex',
    'Applications/Codex.app/Contents/Resources/codex-cli/bin/codex',
    `${RESOURCES}/codex`,
    `${RESOURCES}/codex-cli/CodexCLI.app/Contents/MacOS/codex`,
    `${RESOURCES}/codex-cli/bin/codex`,
  ]) {
    const engine = user.write(place, engineScript(place), 0o755);
    t.match(await user.gateway(['desktop', 'register']), { exitCode: 0, stdout: `The app will run ${engine}.` });
  }
  t.match(await user.run(user.wrapper, []), { stdout: `${RESOURCES}/codex-cli/bin/codex|` });
});

t.test("register and status say when the wrapper runs an engine that is not the app's", async (t) => {
  const user = await macUser(t);
  const status = async () => (await user.gateway(['desktop', 'status'])).stdout;
  t.match(await user.gateway(['desktop', 'register']), { exitCode: 0, stdout: /^No Codex app was found.*--codex/ });
  t.match(await status(), /^warn +desktop +No Codex app was found/m);

  const engine = user.write(`${RESOURCES}/codex-cli/bin/codex`, engineScript('app'), 0o755);
  t.match(await status(), `but the app's own engine is ${engine}.`);
  await user.register();
  t.notMatch(await status(), /^warn/m, 'an engine that the user has named is no cause for a warning');
});

t.test('a registered wrapper follows an update that moves the engine or renames the app', async (t) => {
  const user = await macUser(t);
  let engine = user.write('Applications/Codex.app/Contents/Resources/codex', engineScript('first'), 0o755);
  await user.gateway(['desktop', 'register']);
  for (const place of ['Applications/Codex.app/Contents/Resources/codex-cli/bin/codex', `${RESOURCES}/codex`]) {
    rmSync(engine);
    engine = user.write(place, engineScript(place), 0o755);
    t.match(await user.run(user.wrapper, ['--version']), { stdout: `${place}|--version|` });
    const { exitCode, stdout } = await user.gateway(['desktop', 'status']);
    t.strictSame([exitCode, stdout.split('\n').length, stdout.includes(`runs ${engine} with`)], [0, 1, true]);
  }
});
