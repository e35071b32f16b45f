import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { getResponse, type RequestHandler } from 'msw';

/** Serves msw handlers to other processes. A request that no handler answers, or whose handler throws, is a fault. */
export function handlerListener(handlers: RequestHandler[], onFault: (fault: Error) => void): RequestListener {
  return (incoming, outgoing) => {
    void answer(incoming, outgoing, handlers).catch((error: Error) => {
      // A caller that hangs up in the middle of its request has broken no rule.
      if (incoming.complete) onFault(error);
      outgoing.destroy();
    });
  };
}

async function answer(incoming: IncomingMessage, outgoing: ServerResponse, handlers: RequestHandler[]): Promise<void> {
  const left = new AbortController();
  outgoing.on('close', () => outgoing.writableEnded || left.abort());
  const body = await buffer(incoming);
  const request = new Request(`http://${incoming.headers.host}${incoming.url}`, {
    method: incoming.method,
    headers: incoming.headers as Record<string, string>,
    body: body.length > 0 ? body : undefined,
    signal: left.signal,
  });

  const response = await getResponse(handlers, request);
  if (!response) throw new Error(`The mock has no route for ${request.method} ${new URL(request.url).pathname}.`);
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).flushHeaders();
  try {
    for await (const chunk of response.body ?? []) await new Promise((written) => outgoing.write(chunk, written));
    outgoing.end();
  } catch {
    // A body that ends in an error is how a handler cuts a stream.
    outgoing.destroy();
  }
}
