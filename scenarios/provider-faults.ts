import { type Chat, expect, hold, refuse, type Reply, say, scenario, together } from '../harness/index.js';
import { everyProvider } from './support/every-provider.js';

const adapterOnly = 'The engine alone sends a failed request up to thirty times, and hides the reason.';

const refusal = (status: number, message: string, retryAfter = '0'): Reply =>
  refuse(status, { error: { message } }, { 'retry-after': retryAfter });

export default scenario(
  'provider-faults',
  "A provider's lasting failure ends a turn once, in its own words.",
  (test) => {
    for (const provider of everyProvider()) {
      const { type } = provider;
      const config = { providers: [provider] };

      test(`${type}: refusals end a turn once, and a stall does not`, { adapterOnly, config }, async (app) => {
        const chat = await app.startChat({ model: `${type}/model` });
        await failsOnce(chat, [refusal(400, 'Not this.')], /answered 400: Not this\./);
        await failsOnce(chat, [refusal(429, 'It resets at noon.', '3600')], /answered 429: It resets at noon\./);
        await failsOnce(chat, times(6, refusal(429, 'Slow down.')), /answered 429: Slow down\./);
        await failsOnce(chat, times(30, refusal(500, 'Broken.')), /answered 500: Broken\./);
        if (type !== 'codex') {
          await failsOnce(chat, times(6, refusal(401, 'Bad key.')), /answered 401: Bad key\.\nCheck the key in /);
          await failsOnce(chat, times(3, together()), /gave an empty answer/);
        }

        await app.stage.configure({ providers: [{ ...provider, idleTimeoutSeconds: 2 }] });
        const stalled = await chat.turn({ replies: [hold(say('Half', ' of it.'), 3), say('Half', ' of it.')] });
        expect(stalled).toReachUpstream({ to: type });
        expect(stalled.items.filter((item) => item.type === 'agentMessage')).toMatchObject([{ text: 'Half of it.' }]);
      });
    }
  },
);

const times = (count: number, reply: Reply): Reply[] => Array<Reply>(count).fill(reply);

async function failsOnce(chat: Chat, replies: Reply[], message: RegExp): Promise<void> {
  const { id, status, error } = await chat.turn({ replies });
  expect({ status, message: error?.message }).toEqual({ status: 'failed', message: expect.stringMatching(message) });
  expect(chat.seen('error').filter(({ turnId }) => turnId === id)).toMatchObject([{ willRetry: false }]);
}
