import { writeFileSync } from 'node:fs';
import t from 'tap';
import { callItem, image, message, ping, resultItem, textOf, user } from '../../gateway/testing/items.js';
import { completed, refusal, sse, startFixture } from '../../gateway/testing/start-fixture.js';
import { responsesType } from './responses-type.js';

const start = (t, ...replies) => startFixture(t, { replies });
const done = (item) => ({ type: 'response.output_item.done', item });
const delta = (text) => ({ type: 'response.output_text.delta', delta: text });
const tools = [
  { type: 'custom', name: 'apply_patch' },
  { type: 'namespace', name: 'mcp__fx', tools: [ping] },
];

t.test('events that need no change pass byte for byte, and headers that would mislead the engine do not', async (t) => {
  const lines = [
    '{ "type":"response.output_item.added", "item":{"type":"message","content":[]}, "n": 1.0}',
    '{"type":"response.output_text.delta","delta":"\\u00e9", "later":12345678901234567890}',
    '{"type":"response.later_kind" }',
    '{"type":"response.output_item.done", "item":{"type":"message","content":[]}}',
    '{"type":"response.completed", "response":{"id":"r","usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}}',
  ];
  const headers = { 'x-request-id': 'q', 'x-codex-primary-used-percent': '5', 'x-models-etag': 'e' };
  const { post, requests } = await start(t, (response) => response.writeHead(200, headers).end(sse(...lines)));
  const response = await post({ later_field: [1] });
  t.same((await response.text()).match(/(?<=^data: ).*/gm), lines);
  t.same(
    Object.keys(headers).filter((name) => response.headers.has(name)),
    ['x-request-id'],
  );
  t.match(requests[0].body, { model: 'alpha-1', later_field: [1] });
  t.notOk(requests[0].headers.authorization);
});

t.test('reasoning goes back only to its issuer, and no provider gets an id of the wrong kind', async (t) => {
  const items = [
    { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'AAA' },
    { ...message('assistant', 'Hi'), id: 'item_1' },
  ];
  const [alpha, beta] = [await start(t, sse(...items.map(done), completed)), await start(t, sse(completed))];
  const input = [user('Hi'), ...(await alpha.ask()).items, user('More')];
  t.notMatch(JSON.stringify((await beta.ask({ input })).sent), /AAA|item_1|reasoning/);
  t.same((await alpha.ask({ input })).sent.input[1], items[0]);
});

t.test('a call in a form that the engine did not declare is put right', async (t) => {
  const calls = [
    { ...callItem('a', 'apply_patch'), arguments: '{"input":"P"}' },
    callItem('b', 'mcp__fx.ping'),
    callItem('c', 'other'),
  ];
  const { items } = await (await start(t, sse(...calls.map(done), completed))).ask({ tools });
  t.match(items, [{ type: 'custom_tool_call', input: 'P' }, { namespace: 'mcp__fx', name: 'ping' }, calls[2]]);
});

t.test('a server that is not known to take namespaces and freeform tools gets plain functions', async (t) => {
  const pinged = { ...callItem('b', 'mcp__fx__ping'), id: 'fc_1' };
  const { ask } = await startFixture(t, { toolFormat: undefined, replies: [sse(done(pinged), completed)] });
  const { sent, items } = await ask({ tools, tool_choice: { type: 'custom', name: 'apply_patch' } });
  t.same(sent.tool_choice, { type: 'function', name: 'apply_patch' });
  t.match(sent.tools, [
    { type: 'function', name: 'apply_patch' },
    { type: 'function', name: 'mcp__fx__ping' },
  ]);
  t.match(items, [{ id: 'fc_1', namespace: 'mcp__fx', name: 'ping' }]);

  const knows = (baseUrl, settings) => responsesType.knowsCodex({ type: 'responses', baseUrl, ...settings });
  t.ok(knows('https://api.openai.com/v1'));
  t.ok(knows('http://127.0.0.1:4457/v1', { toolFormat: 'native' }));
  t.ok(knows('https://desk.example/v1', { remoteModels: true }));
  t.notOk(knows('https://other.example/v1'));
  t.notOk(knows('http://127.0.0.1:4457/v1'));
  t.notOk(knows('https://api.openai.com/v1', { toolFormat: 'functions' }));
});

t.test("a local server's limits on tools and instructions are learnt from its refusals", async (t) => {
  const { ask } = await start(
    t,
    refusal(400, "'type' of tool must be 'function'"),
    refusal(500, 'Jinja Exception: System message must be at the beginning.'),
    sse(done(callItem('b', 'mcp__fx__ping')), completed),
  );
  const patched = [
    { type: 'custom_tool_call', call_id: 'a', name: 'apply_patch', input: 'P' },
    { ...resultItem('a', ''), type: 'custom_tool_call_output' },
  ];
  const { sent, items } = await ask({
    tools,
    input: [message('developer', 'Base'), ...patched, message('developer', 'Note')],
  });
  t.match(sent.tools, [
    { type: 'function', name: 'apply_patch' },
    { type: 'function', name: 'mcp__fx__ping' },
  ]);
  t.same(
    sent.input.map(({ role, type }) => role ?? type),
    ['system', 'function_call', 'function_call_output', 'user'],
  );
  t.match(items, [{ namespace: 'mcp__fx', name: 'ping' }]);
});

t.test('a stream that skips what the engine needs is completed, and its text comes once', async (t) => {
  const hello = message('assistant', 'Hello');
  const last = {
    type: 'response.completed',
    response: { output: [hello], usage: { input_tokens: 3, output_tokens_details: {} } },
  };
  for (const events of [[delta('Hel'), delta('lo')], [delta('Hello'), done(hello)], []]) {
    const answer = await (await start(t, sse(...events, last))).ask();
    t.equal(textOf(answer), 'Hello');
    t.equal(answer.events[1].type, 'response.output_item.added');
    t.match(answer.events.at(-1).response, {
      id: /^resp_/,
      usage: { output_tokens_details: { reasoning_tokens: 0 }, total_tokens: 3 },
    });
  }
});

t.test('a call that the output limit cuts short never reaches the caller', async (t) => {
  const cut = { type: 'custom_tool_call', call_id: 'a', name: 'exec', input: 'remove(', status: 'incomplete' };
  const { items, error } = await (await start(t, sse(done(cut), { type: 'response.incomplete' }))).ask();
  t.same(items, []);
  t.match(error, { code: 'invalid_prompt', message: 'stopped the answer early' });
});

t.test('a cut answer fails when only its status says so, as from vLLM, and its call is withheld', async (t) => {
  const cut = { ...callItem('a', 'apply_patch'), arguments: '{"input":"*** Begin', status: 'completed' };
  const ending = (status) => sse(done(cut), { ...completed, response: { id: 'resp_1', status } });
  const { ask } = await startFixture(t, {
    toolFormat: undefined,
    replies: [ending('incomplete'), ending('completed')],
  });
  const { items, error } = await ask({ tools });
  t.same(items, []);
  t.match(error.message, 'stopped the answer early');
  t.match((await ask({ tools })).items, [{ call_id: 'a' }], 'in a whole answer it is the slip of a model');
});

t.test('a server that takes one system message gets no second one beside the instructions', async (t) => {
  const { ask } = await start(t, refusal(400, 'System message must be at the beginning.'), sse(completed));
  const { sent } = await ask({ instructions: 'Base', input: [message('developer', 'Rules'), user('Hi')] });
  t.same([sent.instructions, sent.input], ['Base\n\nRules', [user('Hi')]]);
});

t.test('an earlier image that llama.cpp refuses in a result does not fail every later turn', async (t) => {
  const { ask } = await start(t, refusal(400, "Output of tool call should be 'Input text'"), sse(completed));
  const { sent } = await ask({ input: [callItem('a'), resultItem('a', [image('AAAA')]), user('Go on')] });
  t.notMatch(JSON.stringify(sent), 'AAAA');
});

t.test('a gateway that leads back to itself fails the request', async (t) => {
  const { ask, config, url, home } = await startFixture(t, { remoteModels: true, model: { upstream: 'gw/alpha' } });
  Object.assign(config.providers[0], { baseUrl: url, apiKeyFile: `${home}/key` });
  writeFileSync(`${home}/key`, 'token', { mode: 0o600 });
  t.match((await ask()).error.message, 'a loop of gateways');
});

t.test("of a caller's headers, only those that Codex itself sends are passed on", async (t) => {
  const own = { 'thread-id': 't', originator: 'o', 'x-codex-window-id': 'w' };
  const others = ['x-api-key', 'cf-access-client-secret', 'cookie', 'x-amzn-oidc-data', 'x-codex-api-key', 'x-user'];
  const { ask } = await start(t, sse(completed));
  const { headers } = await ask({}, { headers: { ...own, ...Object.fromEntries(others.map((name) => [name, 'x'])) } });
  t.match(headers, own);
  t.same(
    others.filter((name) => name in headers),
    [],
  );
});
