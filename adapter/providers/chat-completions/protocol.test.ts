import t from 'tap';
import { callItem, message, ping, resultItem, textOf, user } from '../../gateway/testing/items.js';
import { refusal, sse, startFixture } from '../../gateway/testing/start-fixture.js';

const start = (t, ...replies) => startFixture(t, { type: 'chat-completions', replies, model: { maxOutputTokens: 99 } });
const chunk = (delta, finish_reason = null) => ({ choices: [{ delta, finish_reason }] });
const stream = (...deltas) => sse(...deltas.map((delta) => chunk(delta)), chunk({}, 'stop'), '[DONE]');
const fragment = (index, id, name, text) => ({ tool_calls: [{ index, id, function: { name, arguments: text } }] });
const _ = undefined;

const twoCalls = {
  'interleaved, as OpenAI may': [
    fragment(0, 'a', 'ping', ''),
    fragment(1, 'b', 'ping', '{"n"'),
    fragment(0, _, _, '{"n":1}'),
    fragment(1, _, _, ':2}'),
  ],
  'with no index or id, as Gemini does': [fragment(_, '', 'ping', '{"n":1}'), fragment(_, '', 'ping', '{"n":2}')],
  'all at index zero, as Ollama has': [fragment(0, 'a', 'ping', '{"n":1}'), fragment(0, 'b', 'ping', '{"n":2}')],
  'with the id and name repeated': [
    fragment(0, 'a', 'ping', '{"n"'),
    fragment(0, 'a', 'ping', ':1}'),
    fragment(1, 'a', 'ping', '{"n":2}'),
  ],
  'as objects, or after an empty one': [
    fragment(0, 'a', 'ping', { n: 1 }),
    fragment(1, 'b', 'ping', '{}'),
    fragment(1, _, _, '{"n":2}'),
  ],
  'encoded twice, or with a number as text': [
    fragment(0, 'a', 'ping', '"{\\"n\\":1.0}"'),
    fragment(1, 'b', 'ping', '{"n":"2"}'),
  ],
};
for (const [how, deltas] of Object.entries(twoCalls)) {
  t.test(`calls are whole when they come ${how}`, async (t) => {
    const { ask } = await start(t, stream({ content: '\n\n' }, ...deltas));
    const { items } = await ask({ tools: [{ ...ping, parameters: { properties: { n: { type: 'integer' } } } }] });
    t.same(
      items.map((item) => `${item.name} ${item.arguments}`),
      ['ping {"n":1}', 'ping {"n":2}'],
    );
    t.equal(new Set(items.map(({ call_id }) => call_id).filter(Boolean)).size, 2);
  });
}

const detail = (text, signature) => ({ type: 'reasoning.text', index: 0, text, signature });
const reasonings = {
  reasoning_content: [
    [{ reasoning_content: 'r', reasoning: 'r' }, { reasoning_content: '1' }],
    { content: 'Hi', reasoning_content: 'r1' },
  ],
  reasoning: [[{ reasoning: 'r1', content: '' }], { content: 'Hi', reasoning: 'r1' }],
  reasoning_details: [
    [
      { reasoning: 'r', reasoning_details: [detail('r')] },
      { reasoning: '1', reasoning_details: [detail('1', 'S')] },
    ],
    { content: 'Hi', reasoning: 'r1', reasoning_details: [detail('r1', 'S')] },
  ],
  'think tags': [
    [{ content: '\n' }, { content: '<think>r' }, { content: '1</th' }, { content: 'ink>' }],
    { content: '<think>r1</think>\nHi' },
  ],
  'content parts': [
    [{ content: [{ type: 'thinking', thinking: [{ text: 'r1' }] }] }],
    {
      content: [
        { type: 'thinking', thinking: [{ type: 'text', text: 'r1' }] },
        { type: 'text', text: 'Hi' },
      ],
    },
  ],
};
for (const [where, [deltas, replayed]] of Object.entries(reasonings)) {
  t.test(`reasoning in ${where} is shown as reasoning, and goes back in a form that its server takes`, async (t) => {
    const { ask } = await start(t, stream(...deltas, { content: 'Hi' }));
    const answer = await ask();
    t.same([answer.items[0].summary[0].text, textOf(answer).trim()], ['r1', 'Hi']);
    const { sent } = await ask({ tools: [ping], input: [user('Hi'), ...answer.items, user('More')] });
    t.same(sent.messages[1], { role: 'assistant', ...replayed });
  });
}

const quirks = [
  ['The `reasoning_content` in the thinking mode must be passed back to the API.', '"reasoning_content":" "'],
  ['Function call is missing a thought_signature in functionCall parts.', '"thought_signature":"skip_'],
  ["'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", '"max_completion_tokens":99'],
  ['Tool call id was c1 but must be a-z, A-Z, 0-9, with a length of 9.', /"tool_call_id":"\w{9}"/],
  ["Unexpected role 'user' after role 'tool'", '"content":"pong"},{"role":"assistant"'],
  ['Extra inputs are not permitted: stream_options', '"stream":true,"messages"'],
  ['This response_format type is unavailable now', 'It must match this schema'],
  [
    'tools.function.parameters is not a valid moonshot flavored json schema',
    '"at":{"type":"array","items":{"type":"string"}}',
  ],
];
for (const [words, remedy] of quirks) {
  t.test(`a server that says "${words}" is asked again in its own way`, async (t) => {
    const { ask, requests } = await start(t, refusal(400, words), stream({ content: 'OK' }));
    const parameters = {
      properties: { at: { anyOf: [{ type: 'null' }, { $ref: '#/$defs/a' }] } },
      $defs: { a: { type: 'array' } },
    };
    const answer = await ask({
      tools: [{ ...ping, parameters }],
      text: { format: { type: 'json_schema', schema: {} } },
      input: [user('Hi'), callItem('c1'), resultItem('c1', 'pong'), message('user', 'More')],
    });
    t.equal(textOf(answer), 'OK');
    t.notMatch(JSON.stringify(requests[0].body), remedy);
    t.match(JSON.stringify(answer.sent), remedy);
  });
}

t.test('a refusal that its remedy does not cure reaches the user', async (t) => {
  const { ask, requests } = await start(t, refusal(400, 'Unknown field stream_options or parallel_tool_calls'));
  t.match((await ask()).error.message, 'answered 400: Unknown field');
  t.equal(requests.length, 2);
});

t.test('Claude behind a router is asked to cache, unless the router refuses that', async (t) => {
  const replies = [refusal(400, 'Unknown field cache_control'), stream({ content: 'OK' })];
  const { ask, requests } = await startFixture(t, {
    type: 'chat-completions',
    replies,
    model: { upstream: 'anthropic/claude' },
  });
  await ask();
  t.same(
    requests.map(({ body }) => body.cache_control),
    [{ type: 'ephemeral' }, undefined],
  );
});

t.test('comments keep the caller waiting, and missing counts are filled in', async (t) => {
  const usage = { prompt_tokens: 5, completion_tokens: 2, completion_tokens_details: {} };
  const { ask } = await start(
    t,
    `: wait\n\n${sse(chunk({ content: 'Hi' }, 'stop'), { usage })}`,
    stream({ content: 'Hi' }),
  );
  const answer = await ask();
  t.match(answer.events, [{ type: 'response.created' }, { type: 'keepalive' }, { type: 'response.output_item.added' }]);
  t.match(answer.usage, { output_tokens_details: { reasoning_tokens: 0 }, total_tokens: 7 });
  const { input_tokens } = (await ask({ input: 'word '.repeat(800) })).usage;
  t.ok(input_tokens > 1000 && input_tokens < 1100);
});

t.test('an answer that did not end well is a failure, and its call is withheld', async (t) => {
  const cut = chunk(fragment(0, 'a', 'ping', '{"n":'));
  for (const [reply, words] of [
    [sse(cut, chunk({}, 'length'), '[DONE]'), 'stopped the answer early'],
    [sse(cut, chunk({}, 'model_context_window_exceeded'), '[DONE]'), 'ran out of context'],
    [sse(cut, chunk({}, 'abort'), '[DONE]'), 'gave up (abort)'],
    [sse(cut, '[DONE]'), 'before the answer was complete'],
    [sse('[DONE]'), 'gave an empty answer'],
    [sse(cut, { error: { message: 'Provider returned error', metadata: { raw: '{"message":"No GPU"}' } } }), 'No GPU'],
  ]) {
    const { items, error } = await (await start(t, reply)).ask({ tools: [ping] });
    t.same(items, []);
    t.match(error.message, words);
  }
});
