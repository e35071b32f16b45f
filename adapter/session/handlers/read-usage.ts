import type { GetAccountRateLimitsResponse } from '#protocol/v2';
import type { Handler } from '../routes.js';

export const readUsage: Handler<unknown> = async (request, session) => {
  const reply = await session.native.exchange<GetAccountRateLimitsResponse>(request);
  const config = reply.ok && (await session.host.usableConfig());
  if (config) {
    const { withGatewayUsage } = await import('../../providers/usage.js');
    await session.host.executors.flushed();
    const native = reply.result();
    const { rateLimitsByLimitId } = withGatewayUsage(native, config);
    if (rateLimitsByLimitId !== native.rateLimitsByLimitId) reply.patch({ rateLimitsByLimitId });
  }
  session.toClient(reply.bytes);
};
