import type { IncomingMessage, ServerResponse } from 'node:http';
import { errorMessage } from '../../base/errors.js';
import { sendJson } from '../../responses/event-stream.js';
import type { GatewayContext } from '../upstream/gateway-context.js';
import { refuseWebPages } from './check-access.js';
import { createResponse } from './create-response.js';
import { HttpError } from './http-error.js';

type Handler = (context: GatewayContext, request: IncomingMessage, response: ServerResponse) => Promise<void>;

const listModels: Handler = async ({ host }, _, response) => {
  const { publishedRows } = await import('../../models/prepare-catalog.js');
  sendJson(response, 200, await publishedRows(await host.config(), host));
};

const routes = new Map([
  ['POST /v1/responses', createResponse],
  ['GET /v1/models', listModels],
]);

export async function handleRequest(
  context: GatewayContext,
  requireToken: (request: IncomingMessage) => Promise<void>,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    refuseWebPages(request);
    const route = `${request.method} ${request.url?.split('?')[0]}`;
    if (route === 'GET /health') return sendJson(response, 200, { status: 'ok' });

    await requireToken(request);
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
