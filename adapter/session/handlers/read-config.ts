import type { ConfigReadParams, ConfigReadResponse } from '#protocol/v2';
import { defaultInForce } from '../defaults/default-in-force.js';
import type { Handler } from '../routes.js';

export const readConfig: Handler<ConfigReadParams> = async (request, session) => {
  const { host, native } = session;
  const [reply, offer] = await Promise.all([native.exchange<ConfigReadResponse>(request), host.offer()]);
  if (reply.ok) {
    // Without a catalog file, the desktop app hides every model that is not on a list of its own.
    if (offer) reply.patch({ model_catalog_json: offer.catalog.file }, 'config');
    const saved = await defaultInForce(reply.result(), host);
    if (saved)
      reply.patch({ model: saved.model, ...(saved.effort && { model_reasoning_effort: saved.effort }) }, 'config');
  }
  session.toClient(reply.bytes);
};
