import t from 'tap';
import { dialects } from '../../../harness/mock/dialects/dialects.js';
import { engines, startEngine } from '../testing/real-engine.js';
import { startFixture } from '../testing/start-fixture.js';
import { say } from '../testing/strict-replies.js';

const idleLimitMs = 2000;
const answer = dialects.anthropic.write(say('At last.'), { tools: [] }, '1').join('');

// The gateway's own interval suits the engine's default limit, which is too long to wait for here.
const { setInterval } = globalThis;
t.capture(globalThis, 'setInterval', (run, ms) => setInterval(run, ms === 15_000 ? 100 : ms));
t.jobs = 2;

for (const [release, engine] of Object.entries(engines)) {
  t.test(`the ${release} engine waits for a provider that is silent for longer than its idle limit`, async (t) => {
    const slow = (response) => setTimeout(() => response.end(answer), 1.5 * idleLimitMs);
    const { url, home, requests } = await startFixture(t, { type: 'anthropic', replies: [slow] });
    const codex = await startEngine(t, { engine, home, url, provider: `stream_idle_timeout_ms = ${idleLimitMs}` });
    const { thread } = await codex.request('thread/start', {});
    t.match(await codex.turn(thread.id), { status: 'completed', error: null });
    t.equal(requests.length, 1);
  });
}
