import t from 'tap';
import { call } from '../script/replies.js';
import { dialects } from './dialects.js';

const user = { role: 'user', content: 'Hi' };
const parameters = { type: 'object' };

const use = (id) => ({ role: 'assistant', content: [{ type: 'tool_use', id, name: 'ping', input: {} }] });
const result = (tool_use_id) => ({ type: 'tool_result', tool_use_id, content: 'Pong' });
const answer = (...content) => ({ role: 'user', content });
const marked = { type: 'text', text: 'Hi', cache_control: { type: 'ephemeral' } };
const forged = [{ type: 'thinking', thinking: 'Hm', signature: 'another' }, marked];

const calls = (id, text = '{}') => ({
  role: 'assistant',
  tool_calls: [{ id, type: 'function', function: { name: 'ping', arguments: text } }],
});
const tool = (tool_call_id, content = 'Pong') => ({ role: 'tool', tool_call_id, content });

const cases = {
  anthropic: {
    valid: {
      max_tokens: 9,
      tools: [{ name: 'ping', input_schema: parameters }],
      messages: [user, use('a'), answer(result('a'))],
    },
    faults: [
      [{ max_tokens: undefined }, 'max_tokens'],
      [{ store: false }, 'store'],
      [{ messages: [{ ...user, content: ' ' }] }, 'non-whitespace'],
      [{ messages: [user, use('a')] }, 'must end with a user message'],
      [{ messages: [user, use('a'), answer(marked, result('a'))] }, 'no tool_result immediately after'],
      [{ messages: [answer(result('a'))] }, 'follows no tool_use'],
      [{ messages: [user, use('a.1'), answer(result('a.1'))] }, 'messages.1.content.0.id'],
      [{ messages: [user, use('a'), answer(result('a')), use('a'), answer(result('a'))] }, 'used twice'],
      [{ messages: [user, { role: 'assistant', content: forged }, user] }, 'invalid signature'],
      [{ messages: [answer(...Array(5).fill(marked))] }, 'maximum of 4'],
      [{ tools: [{ name: 'a.b', input_schema: parameters }] }, 'tools.0.name'],
      [{ tools: [{ name: 'a', input_schema: { ...parameters, anyOf: [] } }] }, 'top level'],
      [{ tools: [], tool_choice: { type: 'auto' } }, 'while providing tools'],
      [{ thinking: { type: 'adaptive' }, tool_choice: { type: 'any' } }, 'forces tool use'],
    ],
  },
  'chat-completions': {
    valid: {
      stream_options: { include_usage: true },
      tools: [{ type: 'function', function: { name: 'ping', parameters } }],
      messages: [user, calls('a'), tool('a')],
    },
    faults: [
      [{ messages: [{ ...user, role: 'developer' }] }, 'messages.0.role'],
      [{ messages: [user, { ...user, role: 'system' }, user] }, 'at the beginning'],
      [{ messages: [user, calls('a'), user, tool('a')] }, 'not followed by its tool message'],
      [{ messages: [user, tool('a')] }, 'follows no call'],
      [{ messages: [user, calls('a', '{"cut'), tool('a')] }, 'not a JSON object'],
      [{ messages: [user, calls('a'), tool('a', [{ type: 'image_url' }])] }, 'messages.2.content'],
      [{ tools: [{ type: 'web_search' }] }, 'tools.0.type'],
      [{ tools: undefined, tool_choice: 'auto' }, 'only allowed when tools'],
    ],
  },
};

for (const [type, { valid, faults }] of Object.entries(cases)) {
  const read = (change) =>
    dialects[type].read({ model: 'm', stream: true, ...valid, ...change }, { 'anthropic-version': '2023-06-01' });

  t.test(`the ${type} mock takes a valid request, and refuses each fault for its own reason`, async (t) => {
    t.same(read().results, ['Pong']);
    for (const [change, reason] of faults) t.throws(() => read(change), { message: reason }, reason);
    t.throws(() => dialects[type].write(call('app.ping'), read(), '1'), { message: 'hidden from the model' });
  });
}
