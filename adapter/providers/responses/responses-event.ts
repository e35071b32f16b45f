// What both readers of a Responses stream make of its events.
import { isError, parseEvent, streamFailure } from '../../gateway/upstream/provider-failure.js';
import type { Item } from '../../responses/request.js';
import type { Usage } from '../../responses/response-writer.js';
import type { PlainCall } from '../../responses/tools/tool-map.js';
import { stoppedEarly } from '../answer.js';
import type { Exchange } from '../protocol.js';
import type { FinalResponse } from './final-response.js';
import { takesFunctionsOnly } from './quirks.js';

export type StreamedItem = Item & { id?: string; status?: string };

export interface ResponsesEvent {
  type?: string;
  delta?: string;
  output_index?: number;
  item?: StreamedItem;
  response?: FinalResponse;
  error?: unknown;
}

/** Throws the failure of an event that reports one. An event that is not for the caller comes back with no type. */
export function readEvent(exchange: Exchange, data: string): ResponsesEvent {
  const { provider } = exchange;
  const event: ResponsesEvent = parseEvent(provider, data);
  const { type, response } = event;
  if (type === 'response.failed') throw streamFailure(provider, response);
  if (type === 'error' || (type === undefined && isError(event.error))) throw streamFailure(provider, event);
  // vLLM ends an answer that it cut short with the event of a whole one.
  if (type === 'response.incomplete' || (type === 'response.completed' && response?.status === 'incomplete')) {
    throw stoppedEarly(exchange, response?.incomplete_details?.reason, usageOf(response));
  }
  if (type !== 'codex.rate_limits') return event;
  exchange.onRateLimits(event);
  return {};
}

export function usageOf({ usage }: FinalResponse = {}): Usage {
  return {
    input: usage?.input_tokens ?? 0,
    cached: usage?.input_tokens_details?.cached_tokens ?? 0,
    output: usage?.output_tokens ?? 0,
    reasoning: usage?.output_tokens_details?.reasoning_tokens ?? 0,
  };
}

/** The call to a plain function that an item stands for, unless the engine can take the item as it is. */
export function plainCallOf(exchange: Exchange, item: Item): PlainCall | undefined {
  if (item.type === 'custom_tool_call') return exchange.tools().miswritten(item);
  if (item.type !== 'function_call') return undefined;
  const name = takesFunctionsOnly(exchange) ? item.name : exchange.tools().miscalled(item);
  return name === undefined ? undefined : { call_id: item.call_id, name, arguments: item.arguments ?? '' };
}

export function textIn(item: Item): string {
  const parts: { text?: string; refusal?: string; type: string }[] = (item.type === 'message' && item.content) || [];
  return parts.map(({ text, refusal }) => text ?? refusal ?? '').join('');
}
