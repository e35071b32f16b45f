import t from 'tap';
import { maxBodyBytes } from '../server/read-body.js';
import { callItem, image, resultItem, textOf, user } from '../testing/items.js';
import { asCodex, refusal, startFixture } from '../testing/start-fixture.js';
import { say, strictly } from '../testing/strict-replies.js';

const type = 'anthropic';

t.test("a chat whose images have passed the gateway's own limit is compacted", async (t) => {
  const { ask, requests, post } = await startFixture(t, { type, replies: [strictly(type, say('A summary.'))] });
  const shot = image('A'.repeat(maxBodyBytes / 4));
  const text = { type: 'input_text', text: 'It says "image_url":"data: here.' };
  const input = [user('Look.'), ...[...'abcd'].flatMap((id) => [callItem(id), resultItem(id, [shot, text])])];
  t.match((await ask({ input }, asCodex())).events.at(-1).response, { status: 'completed', end_turn: false });
  t.same(requests, []);

  const summary = await ask({ input: [...input, user('Summarise.')] }, asCodex({ request_kind: 'compaction' }));
  t.equal(textOf(summary), 'A summary.');
  t.equal(requests[0].view.messages[0].text.split(`[An image was here.]\n${text.text}`).length, 5);
  t.equal((await post({ input })).status, 413, 'another client cannot be made to compact');
});

t.test('a compaction that has failed is not waited out again when an older engine repeats it', async (t) => {
  const { ask, requests } = await startFixture(t, { type, replies: [refusal(500, 'Down.', { 'retry-after': '0' })] });
  for (let sent = 0; sent < 2; sent++)
    t.match((await ask({}, asCodex({ request_kind: 'compaction' }))).error.message, 'Down.');
  t.equal(requests.length, 30);
});

t.test('a summary that no piece is small enough for fails, and Codex is not told to drop items', async (t) => {
  const { ask } = await startFixture(t, { type, replies: [refusal(413, 'Too much.')] });
  const input = [user('word '.repeat(2000)), user('Summarise.')];
  t.match((await ask({ input }, asCodex({ request_kind: 'compaction' }))).error, {
    code: 'invalid_prompt',
    message: 'Too much.',
  });
});

t.test('a model that overflows on the same call after each summary is stopped', async (t) => {
  const [tooMuch, ok] = [refusal(413, 'Too much.'), strictly(type, say('OK'))];
  const { ask } = await startFixture(t, { type, replies: [tooMuch, ok, tooMuch, ok, tooMuch, ok, tooMuch] });
  const input = [user('Read.'), callItem('a'), resultItem('a', 'Long.')];
  const errors = [];
  for (let window_number = 0; window_number < 4; window_number++) {
    errors.push((await ask({ input }, asCodex({ window_number }))).error?.message);
    if (window_number < 3) await ask({}, asCodex({ window_number: window_number + 1 }));
  }
  t.match(errors, [undefined, undefined, undefined, /keeps making a call/]);
});
