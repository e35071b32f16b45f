import t from 'tap';
import { callItem, image, ping, resultItem, textOf, user } from '../../gateway/testing/items.js';
import { refusal, startFixture } from '../../gateway/testing/start-fixture.js';
import { say, strictly } from '../../gateway/testing/strict-replies.js';
import { buildRows } from '../../models/rows/build-rows.js';
import { configOf } from '../../models/testing/fixtures.js';

const start = (t, model = {}, ...replies) =>
  startFixture(t, { type: 'ollama', model, replies: replies.length > 0 ? replies : [strictly('ollama', say('Hi.'))] });
const lines = (...values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
const piece = (message) => ({ message: { role: 'assistant', content: '', ...message }, done: false });
const done = (done_reason = 'stop', prompt_eval_count = 20, eval_count = 5) => ({
  ...piece({}),
  done: true,
  done_reason,
  prompt_eval_count,
  eval_count,
});

t.test('Ollama is asked for the window that the engine is told of, and never to cut', async (t) => {
  for (const [model, window] of [
    [{}, 32_768],
    [{ contextWindow: 70_000 }, 70_000],
  ]) {
    const { ask, config, requests } = await start(t, model);
    t.hasStrict((await ask()).sent, { truncate: false, shift: false, options: { num_ctx: window } });
    t.equal(requests[0].url, '/api/chat');
    t.hasStrict(buildRows({ config, native: [] }).aliases[0], { context_window: window, input_modalities: ['text'] });
  }
});

t.test('its base URL may be given as any guide shows it', async (t) => {
  for (const [typed, baseUrl = typed] of [
    ['http://127.0.0.1:11434'],
    ['http://127.0.0.1:11434/v1/', 'http://127.0.0.1:11434'],
    ['https://example.com/ollama/api?team=a', 'https://example.com/ollama?team=a'],
    ['https://api'],
  ]) {
    t.equal(configOf([{ id: 'o', type: 'ollama', baseUrl: typed }]).providers[0].baseUrl, baseUrl);
  }
});

t.test('thinking, text and calls with no ids are read, and go back with their results and images', async (t) => {
  const called = (n) => piece({ tool_calls: [{ function: { index: 0, name: 'ping', arguments: { n } } }] });
  const answer = lines(piece({ thinking: 'Hm.' }), piece({ content: 'On it.' }), called(1), called(1), done());
  const { ask } = await start(t, {}, answer, strictly('ollama', say('Hi.')));
  const { items, usage } = await ask({ tools: [ping] });
  t.strictSame(
    items.map(({ type }) => type),
    ['reasoning', 'message', 'function_call', 'function_call'],
  );
  t.hasStrict(usage, { input_tokens: 20, output_tokens: 5 });

  const [first, second] = items.slice(2).map(({ call_id }) => call_id);
  const long = 'B'.repeat(400);
  const input = [user('Go.'), ...items, resultItem(first, 'Pong.'), resultItem(second, [image(long)])];
  t.strictSame((await ask({ tools: [ping], input })).sent.messages, [
    { role: 'user', content: 'Go.' },
    {
      role: 'assistant',
      content: 'On it.',
      thinking: 'Hm.',
      tool_calls: [first, second].map((id) => ({ id, function: { name: 'ping', arguments: { n: 1 } } })),
    },
    { role: 'tool', tool_name: 'ping', tool_call_id: first, content: 'Pong.' },
    { role: 'tool', tool_name: 'ping', tool_call_id: second, content: '[Image follows]' },
    { role: 'user', content: '[Image from ping]', images: [long] },
  ]);
});

t.test('an effort becomes a level that Ollama knows, or whatever this model takes', async (t) => {
  const model = { reasoningEfforts: ['low'] };
  const { ask } = await start(t, model);
  for (const [effort, think] of Object.entries({ none: false, minimal: 'low', medium: 'medium', xhigh: 'high' })) {
    t.equal((await ask({ reasoning: { effort } })).sent.think, think);
  }
  for (const [error, think] of [
    ['think value "low" is not supported for this model', true],
    ['"alpha-1" does not support thinking', undefined],
  ]) {
    const { ask } = await start(t, model, refusal(400, { error }), strictly('ollama', say('Hi.')));
    const answer = await ask({ reasoning: { effort: 'low' } });
    t.strictSame([textOf(answer), answer.sent.think], ['Hi.', think]);
  }
});

t.test('an output schema is told in words, and enforced only where that takes no tool away', async (t) => {
  const schema = { type: 'object', properties: { title: { type: 'string' } } };
  const { ask } = await start(t);
  for (const [tools, format] of [
    [[], schema],
    [[ping], undefined],
  ]) {
    const { sent } = await ask({ tools, text: { format: { type: 'json_schema', schema } } });
    t.strictSame(sent.format, format);
    t.match(sent.messages[0].content, JSON.stringify(schema));
  }
});

t.test('a parameter keeps its type behind a reference, and a choice of tool narrows the list', async (t) => {
  const parameters = { properties: { n: { $ref: '#/$defs/n' } }, $defs: { n: { type: 'integer' } } };
  const tools = [ping, { ...ping, name: 'count', parameters }];
  const { ask } = await start(t);
  const { sent } = await ask({ tools, tool_choice: { type: 'function', name: 'count' } });
  t.strictSame(
    sent.tools.map((tool) => tool.function.parameters.properties),
    [{ n: { type: 'integer' } }],
  );
  const input = [user('Go.'), callItem('a'), resultItem('a', 'Pong.')];
  t.equal((await ask({ tools, input, tool_choice: 'none' })).sent.tools, undefined);
});

t.test('a full window is an overflow, and the output limit is not', async (t) => {
  const half = piece({ content: 'Half' });
  const overflow = { code: 'context_length_exceeded' };
  const limit = { message: /stopped the answer early.*maxOutputTokens/ };
  for (const [model, reply, error] of [
    [{}, refusal(400, { error: 'the input length exceeds the context length' }), overflow],
    [{ contextWindow: 2048 }, lines(half, done('length', 2043, 6)), overflow],
    // Ollama has lowered the window to the model's length.
    [{ maxOutputTokens: 99 }, lines(half, done('length', 2043, 6)), overflow],
    [{ maxOutputTokens: 6 }, lines(half, done('length', 2043, 6)), limit],
    [{}, lines(half, done('length', 2043, 6)), limit],
  ]) {
    const answer = await (await start(t, model, reply)).ask();
    t.match(answer.error, error);
    t.equal(answer.sent.options.num_predict, model.maxOutputTokens);
  }
});

t.test("an error in the stream is told in Ollama's words, and a stream with no last line runs no call", async (t) => {
  const call = piece({ content: 'Half', tool_calls: [{ function: { name: 'ping', arguments: {} } }] });
  for (const [reply, message] of [
    [lines(call, { error: 'error parsing tool call' }), /failed: error parsing tool call/],
    [lines(call), /closed the stream/],
  ]) {
    const { error, items } = await (await start(t, {}, reply)).ask({ tools: [ping] });
    t.match(error, { message });
    t.notOk(items.some(({ type }) => type === 'function_call'));
  }
});
