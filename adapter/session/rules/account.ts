import type { GetAccountRateLimitsResponse } from '#protocol/v2';
import type { Handler } from '../core/session.js';

/** Under `--signed-out` a client does not insist on an OpenAI login, as with any provider that needs none. */
export const readAccount: Handler<unknown> = (request, session) =>
  session.relay(request, session.native, (reply) => {
    if (session.host.signedOut && reply.read('account') === null) reply.patch({ requiresOpenaiAuth: false });
  });

export const readUsage: Handler<unknown> = async (request, session) => {
  const reply = await session.native.exchange<GetAccountRateLimitsResponse>(request);
  const config = reply.ok && (await session.host.usableConfig());
  if (config) {
    const { withGatewayUsage } = await import('../../providers/usage.js');
    await session.host.executorSource.flushed();
    const native = reply.result();
    const { rateLimitsByLimitId } = withGatewayUsage(native, config);
    if (rateLimitsByLimitId !== native.rateLimitsByLimitId) reply.patch({ rateLimitsByLimitId });
  }
  session.toClient(reply.bytes);
};
