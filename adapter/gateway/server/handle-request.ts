import type { IncomingMessage, ServerResponse } from 'node:http';
import { errorMessage } from '../../base/errors.js';
import { sendJson } from '../../responses/send-json.js';
import type { ClientToolsOf } from '../client-tools/restore-client-tools.js';
import type { GatewayHost } from '../gateway-host.js';
import type { ChatMemories } from '../upstream/chat-memory.js';
import type { KnownQuirks } from '../upstream/known-quirks.js';
import type { ProviderClient } from '../upstream/provider-client.js';
import { refuseWebPages } from './check-access.js';
import { createResponse } from './create-response.js';
import { HttpError } from './http-error.js';

export interface GatewayContext {
  host: GatewayHost;
  requireToken: (request: IncomingMessage) => Promise<void>;
  client: ProviderClient;
  knownQuirks: KnownQuirks;
  memories: ChatMemories;
  /** The hosted tools that were last kept from each provider. */
  droppedTools: Map<string, string>;
  clientToolsOf: ClientToolsOf;
}

type Handler = (context: GatewayContext, request: IncomingMessage, response: ServerResponse) => Promise<void>;

const listModels: Handler = async ({ host }, _, response) => {
  const { publishedRows } = await import('../../models/published-rows.js');
  sendJson(response, 200, await publishedRows(await host.config(), host));
};

const routes = new Map([
  ['POST /v1/responses', createResponse],
  ['GET /v1/models', listModels],
]);

export async function handleRequest(
  context: GatewayContext,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    refuseWebPages(request);
    const route = `${request.method} ${request.url?.split('?')[0]}`;
    if (route === 'GET /health') return sendJson(response, 200, { status: 'ok' });

    await context.requireToken(request);
    const handler = routes.get(route);
    if (!handler) {
      throw new HttpError(404, 'not_found', `No route ${route}. The gateway serves ${[...routes.keys()].join(', ')}.`);
    }
    await handler(context, request, response);
  } catch (error) {
    const { status, code, message } =
      error instanceof HttpError ? error : new HttpError(500, 'server_error', errorMessage(error));
    context.host.log('request_refused', { status, code });
    // Discard what is unread, so that a client that is still sending gets as far as reading the answer.
    request.resume();
    sendJson(response, status, { error: { type: 'invalid_request_error', code, message } });
  }
}
