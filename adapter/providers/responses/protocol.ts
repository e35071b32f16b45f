import type { Protocol } from '../protocol.js';
import { historyQuirks, simpleSchemas } from '../quirk.js';
import { forwardedBody } from './forwarded-body.js';
import { ForwardingReader } from './forwarding-reader.js';
import { ItemReader } from './item-reader.js';
import { knowsCodex } from './knows-codex.js';
import { HOPS, nextHop } from './next-hop.js';
import { functionsOnly, noNulls, noSummary, oneSystemMessage, refusedSettings } from './quirks.js';

/** The headers that Codex sends of its own accord. Any other may be a caller's credential for the way to the gateway. */
const CODEX_HEADER =
  /^(accept|user-agent|originator|version|(session|thread|conversation)[-_]id|x-client-request-id|openai-beta|trace(parent|state)|x-(codex|responsesapi)-.+|x-openai-(subagent|memgen-request|internal-codex-.+))$/;
const CREDENTIAL = /key|token|secret|auth|cookie|password/;

export const responsesProtocol: Protocol = {
  path: '/responses',
  forwards: true,
  quirks: [functionsOnly, oneSystemMessage, noSummary, noNulls, ...refusedSettings, simpleSchemas, ...historyQuirks],
  headers: ({ headers, provider }) => ({
    ...Object.fromEntries(
      Object.entries(headers).filter(([name]) => CODEX_HEADER.test(name) && !CREDENTIAL.test(name)),
    ),
    [HOPS]: provider.remoteModels ? nextHop(headers, provider) : undefined,
    // Lite's tools have been moved to `tools` for every type but `codex`.
    ...(provider.type !== 'codex' && { 'x-openai-internal-codex-responses-lite': undefined }),
  }),
  body: forwardedBody,
  reader(exchange) {
    const { provider, shown } = exchange;
    const canPassOn = knowsCodex(provider) && shown.text === '' && !shown.reasoning;
    return canPassOn ? new ForwardingReader(exchange) : new ItemReader(exchange);
  },
};
