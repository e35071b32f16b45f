import t from 'tap';
import { newUser } from '../../install/testing/new-user.js';

t.test('a command with an alias reaches its provider or is refused, and OpenAI never hears of it', async (t) => {
  const user = await newUser(t, { models: [{ id: 'm' }] });
  user.write('.codex/auth.json', '{"OPENAI_API_KEY":"fake"}');
  user.write('.codex/config.toml', `openai_base_url = "${user.url}/native"`);
  t.match(await user.gateway(['codex', 'mcp', 'list']), { exitCode: 0 }, 'one that asks no model needs no config');
  t.match(await user.gateway(['codex', '--version']), { exitCode: 0, stdout: /^codex-cli/ });
  await user.gateway(['init', 'custom', '--url', user.url]);
  user.asked.length = 0;

  const exec = (model) => user.gateway(['codex', 'exec', '--skip-git-repo-check', '-m', model, 'Hello.']);
  t.match(await exec('cusotm/m'), { exitCode: 2, stderr: /"cusotm\/m" is not an alias.*"custom\/m"/ });
  await exec('custom/m');
  const turns = user.asked.map(({ url }) => url).filter((url) => !url.includes('/models'));
  t.strictSame([...new Set(turns)], ['/v1/chat/completions']);
});
