import type { IncomingHttpHeaders } from 'node:http';
import type { Exchange } from '../kit/exchange.js';
import { httpUpstream } from '../kit/http/http-upstream.js';
import type { Protocol } from '../kit/http/protocol.js';
import { providerFailure } from '../kit/provider-failure.js';
import type { Upstream } from '../kit/provider-type.js';
import { historyQuirks, simpleSchemas } from '../kit/translation/common-quirks.js';
import { forwardedBody } from './forwarded-body.js';
import { ForwardingReader } from './forwarding-reader.js';
import { ItemReader } from './item-reader.js';
import { functionsOnly, noNulls, noSummary, oneSystemMessage, refusedSettings } from './quirks.js';

/** The headers that Codex sends of its own accord. Any other may be a caller's credential for the way to the gateway. */
const CODEX_HEADER =
  /^(accept|user-agent|originator|version|(session|thread|conversation)[-_]id|x-client-request-id|openai-beta|trace(parent|state)|x-(codex|responsesapi)-.+|x-openai-(subagent|memgen-request|internal-codex-.+))$/;
const CREDENTIAL = /key|token|secret|auth|cookie|password/;

/** These describe one connection. The engine would take the rest for news of its own account, catalog or model. */
const NOT_PASSED_ON =
  /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|content-(length|encoding)|set-cookie|(x-)?openai-model|x-models-etag|x-.*-(primary|secondary|credits)-.*)$/;

const HOPS = 'x-lockstep-hops';
const MAX_HOPS = 4;

export const responsesProtocol: Protocol = {
  path: '/responses',
  quirks: [functionsOnly, oneSystemMessage, noSummary, noNulls, ...refusedSettings, simpleSchemas, ...historyQuirks],
  headers: (exchange) => ({
    ...codexHeaders(exchange),
    [HOPS]: exchange.provider.remoteModels ? nextHop(exchange) : undefined,
    // Lite's tools have been moved to `tools`.
    'x-openai-internal-codex-responses-lite': undefined,
  }),
  body: forwardedBody,
  passOn: (headers) => headersWhere(headers, (name) => !NOT_PASSED_ON.test(name)),
  reader(exchange) {
    const { knowsCodex, shown } = exchange;
    const canPassOn = knowsCodex && shown.text === '' && !shown.reasoning;
    return canPassOn ? new ForwardingReader(exchange) : new ItemReader(exchange);
  },
};

export const open = (): Upstream => httpUpstream(responsesProtocol);

/** Those of the caller's headers that are Codex's own. */
export function codexHeaders({ headers }: Exchange): IncomingHttpHeaders {
  return headersWhere(headers, (name) => CODEX_HEADER.test(name) && !CREDENTIAL.test(name));
}

function headersWhere(headers: IncomingHttpHeaders, isKept: (name: string) => boolean): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => isKept(name)));
}

/** Counts the gateways that a request has passed. Two that list each other's models would pass it back and forth. */
function nextHop({ headers, provider }: Exchange): string {
  const hops = (Number(headers[HOPS]) || 0) + 1;
  if (hops <= MAX_HOPS) return String(hops);
  throw providerFailure(provider, 'leads round a loop of gateways. Remove "remoteModels" from one of them.');
}
