import t from 'tap';
import { newUser } from '../testing/new-user.js';

t.test('OpenRouter lists its models for anyone, and a wrong key is refused all the same', async (t) => {
  const coder = {
    id: 'qwen/qwen3-coder:free',
    name: 'Qwen3 Coder',
    context_length: 262_144,
    architecture: { input_modalities: ['text'] },
    supported_parameters: ['tools'],
  };
  const user = await newUser(t, { key: 'right', guarded: '/v1/key', models: [coder] });
  const init = (input) => user.gateway(['init', 'openrouter', '--url', user.url, '--key-stdin'], { input });

  t.match(await init('wrong'), { exitCode: 2, stderr: /refuses access \(HTTP 401\)/ });
  await init('right');
  t.strictSame(user.config().providers[0].models, {
    'openrouter/qwen/qwen3-coder:free': {
      upstream: 'qwen/qwen3-coder:free',
      displayName: 'Qwen3 Coder',
      contextWindow: 262_144,
      inputModalities: ['text'],
    },
  });
});

t.test("any server's embedding models stay out, and the next step names the config that was written", async (t) => {
  const user = await newUser(t, { models: [{ id: 'text-embedding-nomic' }, { id: 'qwen3' }] });
  const { stdout, stderr } = await user.gateway(['init', '--url', user.url, '--config', 'my config.json']);
  t.strictSame(stdout.split('\n').slice(1), ['  custom/qwen3']);
  t.match(stderr, /`gateway codex --config '.*my config.json'`.*`gateway desktop register --config '/);
});
