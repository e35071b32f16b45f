import t from 'tap';
import { configOf, levels, nativeRow, plainProvider } from '../testing/fixtures.js';
import { buildRows } from './build-rows.js';
import { BASE_PROMPT } from './plain-row.js';

const copied = {
  model_messages: {
    instructions_template: 'You are Sol.',
    confirmation_policies: 'Sol asks.',
    guardian_v2: 'Classify.',
  },
  include_skills_usage_instructions: false,
  include_plugin_usage_instructions: true,
  include_apps_usage_instructions: false,
  tool_mode: 'code_mode_only',
  apply_patch_tool_type: 'freeform',
  shell_type: 'shell_command',
  default_reasoning_level: 'low',
  default_verbosity: 'low',
  default_reasoning_summary: 'none',
  support_verbosity: true,
  effective_context_window_percent: 90,
  truncation_policy: { mode: 'bytes', limit: 5 },
  context_window: 272_000,
  web_search_tool_type: 'text_and_image',
  node_repl_disabled: false,
  node_repl_auto_review_required: true,
  guardian: { shell: 'adaptive', computer_use: 'adaptive' },
  auto_review_model_override: 'sol-review',
  requires_sandboxed_review: true,
  model_specialty: 'cyber',
};
const accountOwn = {
  service_tiers: [{ id: 'flex', name: 'Flex', description: '' }],
  multi_agent_version: 'v1',
  max_context_window: 400_000,
  auto_compact_token_limit: 300_000,
  input_modalities: ['text'],
  supported_reasoning_levels: levels('low', 'high'),
};
const native = [
  nativeRow('luna', { priority: 2, guardian: { shell: 'synchronous', mcp: 'disabled' } }),
  nativeRow('sol', { ...copied, comp_hash: '1', supports_search_tool: true, service_tiers: [{ id: 'priority' }] }),
  nativeRow('codex-auto-review', {
    priority: 9,
    visibility: 'hide',
    tool_mode: 'code_mode_only',
    use_responses_lite: true,
  }),
];

const subscription = (model, settings) => ({
  id: 'work',
  type: 'codex',
  credentialFile: '/auth.json',
  models: { 'work/sol': { upstream: 'sol', ...model } },
  ...settings,
});
const plain = (model, settings) => plainProvider({ 'gw/alpha': { upstream: 'sol', ...model } }, settings);

function build(provider, { listed, settings, codeMode = true } = {}) {
  const config = configOf([provider], settings);
  const listings = listed && new Map([[config.providers[0], { models: [nativeRow('sol', listed)] }]]);
  const { aliases, carried } = buildRows({ config, native, listings, codeMode });
  return { row: aliases[0], carried, all: [...aliases, ...carried] };
}

t.test("a subscription's row behaves as the native one, within what that account is offered", async (t) => {
  const listed = { ...accountOwn, tool_mode: 'direct', node_repl_auto_review_required: false, comp_hash: '2' };
  const { row } = build(subscription(), { listed });
  for (const [field, value] of Object.entries({ ...copied, ...accountOwn })) t.strictSame(row[field], value, field);
  t.notOk('comp_hash' in row);
});

t.test('the native window and default effort are taken only where the account has them', async (t) => {
  const listed = { context_window: 100_000, max_context_window: 200_000, supported_reasoning_levels: levels('high') };
  t.hasStrict(build(subscription(), { listed }).row, { context_window: 100_000, default_reasoning_level: 'high' });
});

t.test("an account that has listed nothing is not offered the native account's tiers", async (t) => {
  t.hasStrict(build(subscription()).row, { ...copied, service_tiers: undefined, max_context_window: 272_000 });
});

t.test('the config has the last word', async (t) => {
  const model = {
    contextWindow: 50_000,
    autoCompactTokenLimit: 40_000,
    reasoningEfforts: ['high', 'max'],
    inputModalities: ['text', 'image'],
    toolMode: 'code_mode',
    multiAgentVersion: 'v2',
    baseInstructions: '',
  };
  for (const provider of [subscription(model), plain(model)]) {
    const { row } = build(provider, { listed: accountOwn });
    t.hasStrict(row, {
      context_window: 50_000,
      max_context_window: 50_000,
      auto_compact_token_limit: 40_000,
      supported_reasoning_levels: [{ effort: 'high' }, { effort: 'max' }],
      default_reasoning_level: 'high',
      input_modalities: ['text', 'image'],
      tool_mode: 'code_mode',
      multi_agent_version: 'v2',
      model_messages: { instructions_template: '', confirmation_policies: 'Sol asks.' },
    });
  }
});

t.test(
  'any other row has direct tools, our prompt and the strictest review, whatever its upstream is called',
  async (t) => {
    const { row } = build(plain());
    t.hasStrict(row, { tool_mode: 'direct', node_repl_auto_review_required: true, requires_sandboxed_review: true });
    t.strictSame(row.supported_reasoning_levels, []);
    t.strictSame(row.guardian, { shell: 'synchronous', mcp: 'disabled', computer_use: 'adaptive' });
    t.strictSame(row.model_messages, { ...copied.model_messages, instructions_template: BASE_PROMPT });
  },
);

t.test('search is on only where the provider bridges it, and a native twin has it', async (t) => {
  const bridge = { toolSearch: 'bridge' };
  const providers = [
    plain(),
    plain({}, bridge),
    subscription(),
    subscription({}, bridge),
    subscription({ upstream: 'luna' }, bridge),
  ];
  t.strictSame(
    providers.map((provider) => build(provider).row.supports_search_tool),
    [false, true, false, true, false],
  );
});

t.test('native rows follow the aliases, without search or comp_hash, and each states its largest window', async (t) => {
  const { all } = build(plain({}, { toolSearch: 'bridge' }));
  t.strictSame(
    all.map((row) => [row.priority, row.slug, row.supports_search_tool, row.comp_hash, row.max_context_window]),
    [
      [0, 'gw/alpha', true, undefined, 128_000],
      [1, 'sol', false, undefined, 272_000],
      [2, 'luna', false, undefined, 272_000],
      [3, 'codex-auto-review', false, undefined, 272_000],
    ],
  );
});

t.test('without the Code Mode host, every row has direct tools', async (t) => {
  const { all } = build(subscription({ toolMode: 'code_mode' }), { codeMode: false });
  t.strictSame(new Set(all.map((row) => row.tool_mode)), new Set(['direct']));
});

t.test('every row names its reviewer', async (t) => {
  const reviewers = build(plain()).all.map((row) => row.auto_review_model_override);
  t.strictSame(reviewers, ['codex-auto-review', 'sol-review', 'codex-auto-review', 'codex-auto-review']);
});

t.test('with no reviewer, the rows that need review lose node_repl', async (t) => {
  const disabled = (...args) =>
    build(...args)
      .all.filter((row) => row.node_repl_disabled)
      .map((row) => row.slug);
  t.strictSame(disabled(plain()), ['gw/alpha', 'sol']);
  t.strictSame(disabled(plain(), { settings: { reviewer: 'gw/alpha' } }), []);
  t.strictSame(disabled(subscription()), []);
});

t.test('an alias that reviews keeps the native policy, and is asked only for what it can do', async (t) => {
  const reviewer = build(plain({ contextWindow: 32_000 }), { settings: { reviewer: 'gw/alpha' } }).carried.at(-1);
  t.hasStrict(reviewer, { slug: 'codex-auto-review', visibility: 'hide', tool_mode: 'direct', context_window: 32_000 });
  t.strictSame(reviewer.model_messages, native[2].model_messages);
  t.strictSame([reviewer.use_responses_lite, reviewer.default_reasoning_level], [undefined, undefined]);
});

t.test("an alias with a native model's name is refused", async (t) => {
  t.throws(() => build(plainProvider({ luna: { upstream: 'x' } })), {
    message:
      'The gateway config gives the name of a native model to an alias: luna. Rename it, for example to "gw/luna".',
  });
});
