// The kinds of message in a history that Codex has written, which differ only in their text.
import { itemText } from '../../responses/history/content.js';
import type { Item } from '../../responses/request.js';

const SUMMARY = 'Another language model started to solve this problem';
const CONTEXT = /^(<(environment_context|user_instructions|recommended_plugins)>|# AGENTS\.md instructions)/;

/** When it compacts, Codex keeps this much of the user's newest messages, and cuts the middle out of a longer one. */
export const KEPT_BYTES = 80_000;

/** Stands in a summary before a message that Codex would have cut. */
export const IN_FULL = "\n\nThe user's latest message, in full:\n\n";

export function isSummary(item: Item): boolean {
  return isFromUser(item) && itemText(item).startsWith(SUMMARY);
}

/** Instructions and notes on the environment, which Codex states again after it has compacted. */
export function isContext(item: Item): boolean {
  return item.type === 'message' && item.role !== 'assistant' && (!isFromUser(item) || CONTEXT.test(itemText(item)));
}

export function isTyped(item: Item): boolean {
  return isFromUser(item) && !isSummary(item) && !isContext(item);
}

function isFromUser(item: Item): boolean {
  return item.type === 'message' && item.role === 'user';
}
