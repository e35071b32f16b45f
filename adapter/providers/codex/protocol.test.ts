import { writeFileSync } from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { tempFolder } from '../../base/testing/temp-folder.js';
import { user } from '../../gateway/testing/items.js';
import { completed, refusal, sse, startFixture } from '../../gateway/testing/start-fixture.js';
import { loginFile } from '../../models/testing/fixtures.js';

async function startSubscription(t, replies) {
  const credentialFile = path.join(tempFolder(t), 'auth.json');
  let lifetime = 3600;
  const renew = () => writeFileSync(credentialFile, loginFile((lifetime += 100)));
  renew();
  return startFixture(t, { type: 'codex', credentialFile, replies: replies(renew) });
}

t.test(
  "a subscription gets its own login and not the caller's, with hosted tools and Lite's form as they came",
  async (t) => {
    const { ask } = await startSubscription(t, () => [sse({ type: 'codex.rate_limits' }, completed)]);
    const input = [{ type: 'additional_tools', role: 'developer', tools: [{ type: 'web_search' }] }, user('Hi')];
    const { headers, sent, events } = await ask(
      { input },
      { headers: { 'chatgpt-account-id': 'native', originator: 'app' } },
    );
    t.match(headers, { authorization: /^Bearer ey/, 'chatgpt-account-id': 'work', originator: 'app' });
    t.same(sent.input, input);
    t.same(events, [completed]);
  },
);

t.test(
  'a rejected login is tried once more after its renewal, and its reasoning still counts as its own',
  async (t) => {
    const item = { type: 'reasoning', summary: [], encrypted_content: 'AAA' };
    const { ask, requests } = await startSubscription(t, (renew) => {
      const rejected = (response) => {
        renew();
        refusal(401, 'Token expired.')(response);
      };
      return [rejected, sse({ type: 'response.output_item.done', item }, completed), rejected];
    });
    const { items } = await ask();
    t.not(requests[1].headers.authorization, requests[0].headers.authorization);

    const { error, sent } = await ask({ input: [user('Hi'), ...items] });
    t.same(sent.input[1], item);
    t.match(error.message, /Token expired\.\nRun `codex login`/);
    t.equal(requests.length, 4);
  },
);

t.test("a refusal that repeats a login's token is told without it", async (t) => {
  const echo = (response, { headers }) => refusal(403, `Not allowed: ${headers.authorization}`)(response);
  const { ask } = await startSubscription(t, () => [echo]);
  t.equal((await ask()).error.message, 'Provider "acme" answered 403: Not allowed: Bearer [key]');
});
