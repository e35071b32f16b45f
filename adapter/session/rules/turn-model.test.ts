import t from 'tap';
import { tokenizerFamily } from '../../models/tokenizer-family.js';
import { overflow } from './turn-model.js';

const provider = (type, ...names) => ({
  type,
  models: Object.fromEntries(names.map((upstream) => [`gw/${upstream}`, { upstream }])),
});
const families = {
  claude: ['claude-sonnet-5-5', 'anthropic/claude-opus-5', 'us.anthropic.claude-haiku-v1:0', 'sonnet'],
  openai: ['gpt-6.1-sol', 'openai/gpt-oss-120b', 'o3-mini'],
  qwen: ['qwen3:8b', 'Qwen/Qwen3-32B', '/models/qwen2.5-coder.gguf'],
  octopus: ['octopus-2'],
};
const config = {
  providers: [
    provider('responses', ...Object.values(families).flat()),
    provider('anthropic', 'deepseek-v4'),
    provider('codex', 'nameless'),
  ],
};

t.test("a model's family follows its upstream name, whichever protocol serves it", async (t) => {
  for (const [family, names] of Object.entries({ ...families, deepseek: ['deepseek-v4'] })) {
    for (const name of names) t.equal(tokenizerFamily(config, `gw/${name}`), family, name);
  }
});

t.test("a subscription's models and native slugs are OpenAI's", async (t) => {
  t.equal(tokenizerFamily(config, 'gw/nameless'), 'openai');
  t.equal(tokenizerFamily(config, 'some-native-model'), 'openai');
});

t.test('a count grows by 1.7 towards Claude, by 1.25 between other families, and not otherwise', async (t) => {
  for (const [from, to, needed] of [
    ['qwen3:8b', 'sonnet', 1700],
    ['qwen3:8b', 'o3-mini', 1250],
    ['qwen3:8b', 'Qwen/Qwen3-32B', 1000],
    ['sonnet', 'qwen3:8b', 1000],
    ['sonnet', 'claude-sonnet-5-5', 1000],
  ]) {
    const found = overflow(config, { tokens: 1000, model: `gw/${from}` }, { slug: `gw/${to}`, context_window: 100 });
    t.same(found, { needed, capacity: 95 }, `${from} to ${to}`);
  }
});

t.test("a history fits up to the row's usable share of its window", async (t) => {
  const row = { slug: 'gw/sonnet', context_window: 1000, effective_context_window_percent: 80 };
  t.equal(overflow(config, { tokens: 800, model: row.slug }, row), undefined);
  t.same(overflow(config, { tokens: 801, model: row.slug }, row), { needed: 801, capacity: 800 });
});

t.test('a model of unknown size never overflows', async (t) => {
  const count = { tokens: 1e9, model: 'gw/sonnet' };
  t.equal(overflow(config, count, { slug: 'gw/sonnet', context_window: null }), undefined);
});
