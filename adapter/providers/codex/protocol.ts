import { httpUpstream } from '../kit/http/http-upstream.js';
import type { Upstream } from '../kit/provider-type.js';
import { codexHeaders, responsesProtocol } from '../responses/protocol.js';

/** The subscription speaks Responses, and takes a request as Codex wrote it. */
export const open = (): Upstream =>
  httpUpstream({
    ...responsesProtocol,
    headers: codexHeaders,
    body: ({ request, model }) => ({ ...request, model: model.upstream, stream: true }),
  });
