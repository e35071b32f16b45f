import { dig, digList, digText, type Json, type JsonObject, merge } from '../../../base/json.js';

const WORD_EVENT =
  /^response\.(created|in_progress|completed|(output_item|content_part|output_text|refusal|reasoning\w*)\.[a-z.]+)$/;

const isWordItem = (item: Json | undefined): boolean => /^(message|reasoning)$/.test(digText(item, 'type') ?? '');

/** Whether an event only speaks or reasons. Any other could make the engine act, so it is never replayed. */
export const isWordEvent = (event: JsonObject): boolean =>
  WORD_EVENT.test(digText(event, 'type') ?? '') && (event.item === undefined || isWordItem(event.item));

/** Recorded events as server-sent blocks. `rebuilt` is a whole reply, whose tool call and ending follow them. */
export function exactBlocks(events: JsonObject[], rebuilt?: string[]): string[] {
  const blocks = events
    .filter(({ type }) => rebuilt === undefined || type !== 'response.completed')
    .map((event) => `event: ${digText(event, 'type')}\ndata: ${JSON.stringify(withoutCalls(event))}\n\n`);
  return [...blocks, ...(rebuilt?.slice(1) ?? [])];
}

function withoutCalls(event: JsonObject): JsonObject {
  if (dig(event, 'response', 'output') === undefined) return event;
  return merge(event, { response: { output: digList(event, 'response', 'output').filter(isWordItem) } });
}
