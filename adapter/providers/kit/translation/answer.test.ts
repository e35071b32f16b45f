import { once } from 'node:events';
import t from 'tap';
import { dialects } from '../../../../harness/mock/dialects/dialects.js';
import { callItem, message, ping, resultItem, textOf, user } from '../../../gateway/testing/items.js';
import { asCodex, completed, sse, startFixture } from '../../../gateway/testing/start-fixture.js';
import { call, keyedTypes, say, strictly, together } from '../../../gateway/testing/strict-replies.js';

const view = { model: 'm', tools: [{ name: 'ping', kind: 'function' }] };
const afterResult = { tools: [ping], input: [user('Hi'), callItem('c'), resultItem('c', 'pong')] };
const counted = (input, reply = say('OK')) => ({ ...reply, usage: { input, output: 6 } });
const words = (count) => 'some word '.repeat(count / 2);

for (const type of keyedTypes) {
  const start = (t, ...replies) =>
    startFixture(t, {
      type,
      toolFormat: undefined,
      replies: replies.map((one) => (one.actions ? strictly(type, one) : one)),
    });
  const cutAfter = (text) => {
    const events = dialects[type].write(say(text, '~'), view, '1');
    return events
      .slice(
        0,
        events.findIndex((event) => event.includes('~')),
      )
      .join('');
  };

  t.test(`${type}: a broken answer is shown to the model, which goes on in the same message`, async (t) => {
    const { ask, requests } = await start(t, cutAfter('One, two,'), say(' three.'));
    const { items } = await ask();
    t.match(items, [{ content: [{ text: 'One, two, three.' }] }]);
    t.match(requests[1].view.messages.slice(1), [
      { role: 'assistant', text: 'One, two,' },
      { text: /Go on from exactly/ },
    ]);
  });

  t.test(`${type}: what follows a broken answer is judged as its rest`, async (t) => {
    const after = async (text, ...replies) => (await start(t, cutAfter(text), ...replies)).ask({ tools: [ping] });
    t.match((await after('The steps are: first,', counted(10, together()))).error.message, 'gave an empty answer');
    t.equal(textOf(await after('That is all.', counted(10, together()))), 'That is all.');
    t.equal(
      textOf(await after('I have read the file. It has two', say('I have read the file. It has ', '2 bugs.'))),
      'I have read the file. It has two2 bugs.',
    );
    const example = await after('Never run this:\n```json\n', say('{"name": "ping", "arguments": {}}'));
    t.same(
      example.items.map((item) => item.type),
      ['message'],
    );
  });

  t.test(`${type}: broken JSON is asked for anew, and the last message is whole`, async (t) => {
    const { ask, requests } = await start(t, cutAfter('{"a":1,'), say('{"a"', ':2}'));
    const { items } = await ask({ text: { format: { type: 'json_schema', schema: {} } } });
    t.equal(items.at(-1).content[0].text, '{"a":2}');
    t.same(requests[1].body, requests[0].body);
  });

  t.test(`${type}: a call that the server has parsed runs once, whatever it left in the text`, async (t) => {
    for (const left of ['<tool_call>', '<tool_call>{"name": "ping", "arguments": {}}</tool_call>']) {
      const { items, error } = await (await start(t, together(say(left), call('ping')))).ask({ tools: [ping] });
      t.same([items.map(({ name }) => name), error], [['ping'], undefined]);
    }
  });

  // Ollama 0.24.0 drops a call to a tool that is not declared, and counts its tokens.
  t.test(`${type}: a swallowed call is asked for again, and then named as the cause`, async (t) => {
    const swallowed = counted(10, together());
    const mended = await start(t, swallowed, call('ping'));
    t.match((await mended.ask(afterResult)).items, [{ name: 'ping' }]);
    t.match(mended.requests[1].view.messages.at(-1).text, 'did not arrive');

    const { error } = await (await start(t, swallowed)).ask(afterResult);
    t.match(error.message, /the model wrote 6 tokens.*a tool that does not exist/);
    t.notMatch(error.message, 'contextWindow');
  });

  t.test(`${type}: a count far below the prompt fails the answer, and its call does not run`, async (t) => {
    const outcome = async (count, input) => {
      const { error, items } = await (
        await start(t, counted(count, together(call('ping'), say('Pinging.'))))
      ).ask({ tools: [ping], input });
      return error ? [/cut the prompt/.test(error.message), items.filter((item) => item.call_id)] : 'whole';
    };
    t.same(await outcome(3000, words(20_000)), [true, []]);
    t.same(await outcome(4096, words(4400)), [true, []]);
    t.same(await outcome(3000, '汉字没有空格'.repeat(4000)), [true, []]);
    t.equal(await outcome(20_050, words(20_000)), 'whole');
    t.equal(await outcome(1500, `a${' '.repeat(50_000)}b${'-'.repeat(50_000)}`), 'whole');
    t.equal(await outcome(10, words(20_000)), 'whole');
  });

  // Ollama 0.24.0 below /v1, with text that takes more tokens than its length suggests.
  t.test(`${type}: an answer to a prompt that fills the whole window is an overflow`, async (t) => {
    const outcome = async (count) => {
      const replies = [strictly(type, counted(count, call('ping')))];
      const { ask } = await startFixture(t, { type, toolFormat: undefined, replies, model: { contextWindow: 9000 } });
      const { error, items } = await ask({ tools: [ping] });
      return [error?.code, items.length];
    };
    t.same(await outcome(9000), ['context_length_exceeded', 0]);
    t.same(await outcome(9100), [undefined, 1]);
  });

  t.test(`${type}: a count that stands still while the chat grows is a cut prompt`, async (t) => {
    const errors = async (...counts) => {
      const { ask } = await start(t, ...counts.map((count) => counted(count)));
      const input = [];
      const seen = [];
      while (seen.length < counts.length) {
        input.push(message('assistant', 'OK'), user(words(3000)));
        seen.push((await ask({ input }, asCodex())).error !== undefined);
      }
      return seen;
    };
    t.same(await errors(9000, 18_000, 18_100, 18_050), [false, false, true, true]);
    t.same(await errors(3100, 6200, 9000, 12_400), [false, false, false, false]);
  });

  t.test(`${type}: a provider that pings after its last event is hung up on`, async (t) => {
    let closed;
    const endless = (response) => {
      closed = once(response, 'close');
      response.write(`${dialects[type].write(say('OK'), view, '1').join('')}: ping\n\n`);
    };
    t.equal(textOf(await (await start(t, endless)).ask()), 'OK');
    await t.resolves(closed);
  });
}

t.test('a refusal whose body never ends is reported with what has come', async (t) => {
  const trickle = (response) => response.writeHead(500, { 'retry-after': '0' }).write('Out of mem');
  t.match((await (await startFixture(t, { replies: [trickle] })).ask()).error.message, 'answered 500: Out of mem');
});

// anomalyco/opencode, issue 43680
t.test('a whole call and its usage need no reason for stopping, but a stream without usage does', async (t) => {
  const called = { choices: [{ delta: { tool_calls: [{ id: 'a', function: { name: 'ping', arguments: '{}' } }] } }] };
  const usage = { choices: [], usage: { prompt_tokens: 9, completion_tokens: 5 } };
  const { ask, requests } = await startFixture(t, {
    type: 'chat-completions',
    replies: [sse(called), sse(called, usage)],
  });
  t.match(await ask({ tools: [ping] }), { items: { length: 1, 0: { name: 'ping' } }, error: undefined });
  t.equal(requests.length, 2);
});

t.test('a call that the server announces and does not send is not passed over', async (t) => {
  const lost = sse({ choices: [{ delta: { content: 'On it.' }, finish_reason: 'tool_calls' }] });
  const { ask } = await startFixture(t, { type: 'chat-completions', replies: [lost] });
  const answer = await ask({ tools: [ping] });
  t.match(answer.error.message, 'the model had called a tool');
  t.equal(textOf(answer), 'On it.');
});

// As Ollama 0.24.0 streams it.
t.test('text whose item is never closed arrives before its call, and developer messages are never sent', async (t) => {
  const item = { ...callItem('a'), id: 'fc_1' };
  const stream = sse(
    { type: 'response.output_item.added', item: { type: 'message', id: 'msg_1', content: [] } },
    { type: 'response.output_text.delta', delta: 'On it.' },
    ...['added', 'done'].map((step) => ({ type: `response.output_item.${step}`, item })),
    { ...completed, response: { output: [item] } },
  );
  const input = [
    message('developer', 'Base.'),
    message('developer', 'Rules.'),
    user('Hi'),
    message('developer', 'Note.'),
  ];
  for (const toolFormat of ['native', 'functions']) {
    const { items, sent } = await (
      await startFixture(t, { toolFormat, replies: [stream] })
    ).ask({ tools: [ping], input });
    t.match(items, { length: 2, 0: { id: 'msg_1', content: [{ text: 'On it.' }] }, 1: { name: 'ping' } });
    if (toolFormat === 'native') t.same(sent.input, input);
    else
      t.same(sent.input, [message('system', 'Base.\n\nRules.'), user('Hi'), user('<developer>\nNote.\n</developer>')]);
  }
});
