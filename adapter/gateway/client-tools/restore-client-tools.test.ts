import fc from 'fast-check';
import t from 'tap';
import { engines, startEngine } from '../testing/real-engine.js';
import { startFixture } from '../testing/start-fixture.js';

const tool = (name, deferLoading, inputSchema = { type: 'object' }) => ({
  type: 'function',
  name,
  description: `Does ${name}.`,
  inputSchema,
  deferLoading,
});
const namespace = (name, description, ...tools) => ({ type: 'namespace', name, description, tools });

const { schema } = fc.letrec((tie) => {
  const child = fc.oneof({ maxDepth: 4, depthSize: 'large' }, tie('leaf'), tie('schema'), tie('schema'));
  const children = fc.array(child, { minLength: 1, maxLength: 3 });
  const named = (...names) => fc.dictionary(fc.constantFrom(...names), child, { noNullPrototype: true });
  const plain = {
    type: fc.constantFrom('object', 'array', 'string', 'integer', ['array', 'null'], ['string']),
    description: fc.constantFrom('Short.', 'Long é. '.repeat(90)),
    enum: fc.constant(['a', 'b'.repeat(200)]),
    const: fc.constantFrom(1, 'one', null),
    format: fc.constant('uri'),
    minimum: fc.constant(1),
    minItems: fc.constant(1),
    required: fc.constant(['a']),
  };
  const $ref = fc.constantFrom('#/$defs/A', '#/$defs/B/properties/a', '#/definitions/a~1%20b', '#');
  const some = (fields) =>
    fc
      .subarray(Object.entries(fields), { maxLength: 5 })
      .map(Object.fromEntries)
      .chain((chosen) => fc.record(chosen, { noNullPrototype: true }));
  return {
    leaf: fc.oneof(fc.boolean(), some(plain), fc.record({ $ref }, { noNullPrototype: true })),
    schema: some({
      ...plain,
      properties: named('b', 'a', 'description', 'Z'),
      items: child,
      additionalProperties: child,
      anyOf: children,
      oneOf: children,
      allOf: children,
      $defs: named('A', 'B', 'Unused'),
      definitions: named('a/ b'),
    }),
  };
});
const schemas = fc.sample(
  fc.tuple(schema, schema, schema).map(([root, a, b]) => ({ ...root, type: 'object', properties: { b, a } })),
  { seed: 7, numRuns: 80 },
);

const declarations = {
  'beside direct ones': (deferred) => [
    namespace('first', 'First.', tool('only', deferred)),
    tool('flat', false),
    namespace('app', 'The app.', tool('b', false), tool('a', deferred), tool('C', deferred)),
    namespace('blank', ' ', tool('x', deferred)),
    tool('another', false),
  ],
  alone: (deferred) => [namespace('app', 'The app.', tool('a', deferred))],
  'in the older form': (deferred) =>
    [tool('b', deferred), tool('a', deferred)].map(({ type, ...rest }) => ({ ...rest, namespace: 'app' })),
};
const generated = (deferred) => [
  namespace('app', 'The app.', ...schemas.map((inputSchema, index) => tool(`t${index}`, deferred, inputSchema))),
];

async function start(t, engine, { row, toml, host } = {}) {
  const { url, home, requests } = await startFixture(t, { host });
  const codex = await startEngine(t, { engine, home, url, row, toml });
  return {
    codex,
    async chat(params) {
      return (await codex.request('thread/start', params)).thread.id;
    },
    async toolsOf(threadId) {
      await codex.turn(threadId);
      return requests.at(-1).body.tools;
    },
  };
}

const members = (tools) => tools.find(({ name }) => name === 'app')?.tools.map(({ name }) => name);

for (const [version, engine] of Object.entries(engines)) {
  for (const row of [{}, { use_responses_lite: true }]) {
    t.test(`deferred tools equal direct ones on the ${version} engine, with ${JSON.stringify(row)}`, async (t) => {
      const { chat, toolsOf } = await start(t, engine, { row });
      // Most of this file's time goes into these, and Lite changes only where a tool is declared.
      const cases = row.use_responses_lite ? declarations : { ...declarations, 'with generated schemas': generated };
      for (const [title, declare] of Object.entries(cases)) {
        const direct = await toolsOf(await chat({ dynamicTools: declare(false) }));
        const restored = await toolsOf(await chat({ dynamicTools: declare(true) }));
        t.strictSame(restored, direct, title);
      }
    });
  }

  t.test(`forks and ephemeral chats get their tools on the ${version} engine, and other chats none`, async (t) => {
    const seen = new Map();
    const { codex, chat, toolsOf } = await start(t, engine, { host: { clientTools: (id) => seen.get(id) } });
    const dynamicTools = declarations.alone(true);
    const threadId = await chat({ dynamicTools });
    await toolsOf(threadId);
    for (const ephemeral of [false, true]) {
      const { thread } = await codex.request('thread/fork', { threadId, ephemeral, excludeTurns: true });
      t.strictSame(members(await toolsOf(thread.id)), ['a']);
    }

    const unsaved = await chat({ dynamicTools, ephemeral: true });
    seen.set(unsaved, declarations['in the older form'](true));
    t.strictSame(members(await toolsOf(unsaved)), ['a', 'b']);
    t.equal(members(await toolsOf(await chat({}))), undefined);
  });

  t.test(`the ${version} engine's word of deferred tools is dropped, however long, and no other text`, async (t) => {
    const { url, home, requests } = await startFixture(t);
    const codex = await startEngine(t, { engine, home, url, toml: 'features.deferred_tool_world_state = true' });
    const dynamicTools = ['one', 'two'].map((name) => namespace(name, 'Long é. '.repeat(30), tool('a', true)));
    const developerInstructions = `<tools>\nMind the ${'long '.repeat(60)}list.\n</tools>`;
    await codex.turn((await codex.request('thread/start', { dynamicTools, developerInstructions })).thread.id);
    const sent = JSON.stringify(requests.at(-1).body.input);
    t.notMatch(sent, /deferred tool namespaces/i);
    t.match(sent, JSON.stringify(developerInstructions));
  });

  t.test(`the ${version} engine's own namespace rules stand`, async (t) => {
    const dynamicTools = declarations.alone(true);
    const excluded = await start(t, engine, {
      row: { tool_mode: 'code_mode_only' },
      toml: 'features.code_mode.excluded_tool_namespaces = ["app"]',
    });
    t.equal(members(await excluded.toolsOf(await excluded.chat({ dynamicTools }))), undefined);

    const direct = await start(t, engine, { toml: 'features.code_mode.direct_only_tool_namespaces = ["app"]' });
    t.strictSame(members(await direct.toolsOf(await direct.chat({ dynamicTools }))), ['a']);
  });
}
