import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { tempFolder } from '../../base/testing/temp-folder.js';
import { Notices } from '../../host/notices.js';
import { State } from '../../host/state.js';
import { isPlainlyNative } from './is-plainly-native.js';
import { readCommand } from './read-command.js';

t.test('a command skips the config only if nothing in sight can be an alias', async (t) => {
  const home = tempFolder(t);
  Object.assign(process.env, { HOME: home, CODEX_HOME: path.join(home, '.codex') });
  const write = (name, text) => {
    mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    writeFileSync(path.join(home, name), text);
  };
  const configFile = path.join(home, 'config.json');
  const skips = (line) => isPlainlyNative(readCommand(['-C', home, ...line.split(' ')]), configFile);
  write('config.json', '{"providers":[{"models":{"gpt-9-box":{}}}]}');
  write('.codex/config.toml', 'model = "gpt-6"');
  write('.codex/local.config.toml', 'model = "a/b"');
  write('project/.codex/config.toml', 'review_model = "a/b"');
  const state = new State({ configFile, lastConfig: undefined, notices: new Notices() });
  await state.rememberServed(['gpt-8-gone']);

  for (const line of ['exec Hello', 'exec -m o4-mini', 'review']) t.ok(await skips(line), line);
  const doubts = ['-m a/b', '-m qwen3', '-m gpt-9-box', '-c model=gpt-8-gone', '-p local', 'resume --last'];
  for (const words of [...doubts, `-C ${home}/project/src`]) t.notOk(await skips(`exec ${words}`), words);

  await state.save(state.defaults, () => [{ codexHome: process.env.CODEX_HOME, model: 'a/b', replaces: 'gpt-6' }]);
  t.notOk(await skips('exec Hello'), 'a saved default');
  t.ok(await skips('exec -m gpt-6 Hello'), 'a flag wins over it');
  write('config.json', '{"stateDirectory":"elsewhere"}');
  t.notOk(await skips('exec -m gpt-6 Hello'), 'state that only the config can find');
});
