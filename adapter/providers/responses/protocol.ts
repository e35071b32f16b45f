import type { IncomingHttpHeaders } from 'node:http';
import { leadingInstructions, partsOf, textOf } from '../../responses/history/content.js';
import { inRoleTags } from '../../responses/history/conversation.js';
import { type Item, type ItemOf, type ResponsesRequest, textMessage } from '../../responses/request.js';
import type { ToolMap } from '../../responses/tools/tool-map.js';
import type { Exchange } from '../kit/exchange.js';
import { httpUpstream } from '../kit/http/http-upstream.js';
import type { Protocol } from '../kit/http/protocol.js';
import { providerFailure } from '../kit/provider-failure.js';
import type { Upstream } from '../kit/provider-type.js';
import { historyQuirks, outputLimit, simpleSchemas } from '../kit/translation/common-quirks.js';
import { plainTools } from '../kit/translation/translated-request.js';
import { ForwardingReader } from './forwarding-reader.js';
import { ItemReader } from './item-reader.js';
import { functionsOnly, noNulls, noSummary, oneSystemMessage, refusedSettings, takesFunctionsOnly } from './quirks.js';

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

function forwardedBody(exchange: Exchange): ResponsesRequest {
  const { request, knowsCodex, model, tools, quirks } = exchange;
  const body = { ...request, model: model.upstream, stream: true, max_output_tokens: outputLimit(exchange) };
  // The picker has to name an effort even for a model that offers none.
  if (body.reasoning?.effort === 'none' && !model.reasoningEfforts?.includes('none')) {
    body.reasoning = { ...body.reasoning, effort: undefined };
  }
  if (takesFunctionsOnly(exchange)) {
    const { functions, choice } = plainTools(exchange);
    body.tools = functions.map((plain) => ({ type: 'function', ...plain, strict: false }));
    body.tool_choice &&= typeof choice === 'string' ? choice : { type: 'function', ...choice };
    body.input = body.input.map((item) => asFunctionItem(item, tools()));
  }
  // Compaction sends a choice among no tools, which vLLM and others refuse.
  if (!body.tools?.length) delete body.tool_choice;
  const isPlain = !knowsCodex;
  if (isPlain || quirks.has(oneSystemMessage)) Object.assign(body, withOneSystemMessage(body));
  return isPlain || quirks.has(noNulls) ? { ...withoutNulls(body), input: body.input.map(withoutNulls) } : body;
}

/** Some templates refuse a `developer` message or a second `system` one, and some of Ollama's drop it without a word. */
function withOneSystemMessage({ instructions, input }: ResponsesRequest): Partial<ResponsesRequest> {
  const wordsOf = (item: Item): string => textOf(partsOf((item as ItemOf<'message'>).content));
  const leading = leadingInstructions(input);
  const rest = input.slice(leading.length).map((item) => {
    if (item.type !== 'message' || item.role === 'user' || item.role === 'assistant') return item;
    return textMessage('user', inRoleTags(item.role, wordsOf(item)));
  });
  const system = [instructions, ...leading.map(wordsOf)].filter(Boolean).join('\n\n');
  return instructions || !system
    ? { instructions: system || undefined, input: rest }
    : { input: [textMessage('system', system), ...rest] };
}

function withoutNulls<Fields extends object>(fields: Fields): Fields {
  if (!Object.values(fields).includes(null)) return fields;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)) as Fields;
}

function asFunctionItem(item: Item, tools: ToolMap): Item {
  if (item.type === 'function_call' || item.type === 'custom_tool_call') {
    const { input, ...call } = tools.flatten(item);
    return { type: 'function_call', ...call };
  }
  if (item.type === 'function_call_output' || item.type === 'custom_tool_call_output') {
    return { type: 'function_call_output', call_id: item.call_id, output: item.output };
  }
  return item;
}
