import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import t from 'tap';
import { image, ping, user } from '../../gateway/testing/items.js';
import { startFixture } from '../../gateway/testing/start-fixture.js';
import { keyedTypes, say, strictly } from '../../gateway/testing/strict-replies.js';
import { Passages } from './passages.js';

const pieces = [
  'a',
  ' ',
  '\u3000',
  '\n',
  '"',
  '\\',
  'é',
  '🙂',
  '\ud800',
  '\x01',
  '"text":"b',
  'data:,',
  'long '.repeat(60),
];
const text = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 8 });
const key = fc.oneof(fc.constantFrom('text', 'input', 'output', 'image_url', '"text'), text);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.array(tie('value')),
    fc.dictionary(key, tie('value'), { noNullPrototype: true }),
  ),
}));

t.test('any JSON is the same once its passages have been taken out and put back', async (t) => {
  let shortened = 0;
  const property = fc.property(value, fc.constantFrom(0, 1), (given, indent) => {
    const body = Buffer.from(JSON.stringify(given, undefined, indent));
    const passages = new Passages(body);
    if (passages.outline.length < body.length) shortened++;
    deepStrictEqual(JSON.parse(passages.restore(JSON.stringify(JSON.parse(passages.outline)))), given);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  t.ok(shortened > 100);
});

t.test('a long text is left as bytes in any script, and whatever it begins with', async (t) => {
  for (const start of ['世', '🙂', '"', '\t\u3000é']) {
    const body = Buffer.from(JSON.stringify({ text: start.repeat(500) }));
    t.ok(new Passages(body).outline.length < 64, start);
  }
});

t.test('an image keeps its type when its URL is written with an escaped slash', async (t) => {
  const { ask } = await startFixture(t, { type: 'anthropic', replies: [strictly('anthropic', say('OK'))] });
  const data = 'ABCD'.repeat(100);
  const body = JSON.stringify({ model: 'gw/alpha', stream: true, input: [{ ...user(''), content: [image(data)] }] });
  const { sent } = await ask(body.replace('image/png', 'image\\/png'));
  t.same(sent.messages[0].content[0].source, { type: 'base64', media_type: 'image/png', data });
});

for (const type of keyedTypes) {
  t.test(
    `${type}: long texts and images reach the provider whole, and a long blank is still known as one`,
    async (t) => {
      const { ask, requests } = await startFixture(t, { type, replies: [strictly(type, say('OK'))] });
      const [long, data] = ['é "a" \\ 🙂\n'.repeat(100).padStart(2000, '#'), 'ABCD'.repeat(1000)];
      const { error, sent } = await ask({
        input: [user(long), user(' \u3000'.repeat(500)), { ...user(''), content: [image(data)] }],
      });
      t.equal(error, undefined);
      t.ok(requests[0].view.messages[0].text.startsWith(long));
      t.match(JSON.stringify(sent), `${data}"`);
    },
  );
}

for (const type of keyedTypes) {
  t.test(`${type}: a long patch reaches the provider whole, as the argument of a function`, async (t) => {
    const { ask } = await startFixture(t, { type, toolFormat: undefined, replies: [strictly(type, say('OK'))] });
    const input = '+ a "quoted" \\ é\n'.repeat(50);
    const patch = { type: 'custom_tool_call', call_id: 'c', name: 'apply_patch', input };
    const result = { type: 'custom_tool_call_output', call_id: 'c', output: 'Done.' };
    const { sent } = await ask({ tools: [ping], input: [user('Hi'), patch, result] });
    t.match(JSON.stringify(sent), JSON.stringify(type === 'anthropic' ? { input } : JSON.stringify({ input })));
  });
}

t.test('a long text stays whole where the JSON around it is itself written into a text', async (t) => {
  const { ask } = await startFixture(t, {
    type: 'chat-completions',
    replies: [strictly('chat-completions', say('OK'))],
  });
  const search = { text: 'a "quoted" \\ é\n'.repeat(50) };
  const input = [user('Hi'), { type: 'tool_search_call', call_id: 'c', arguments: search }];
  const { sent } = await ask({ tools: [ping], input });
  t.same(JSON.parse(sent.messages[1].tool_calls[0].function.arguments), search);
});
