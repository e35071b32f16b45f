// What a model reads of a history, and how many tokens that must be. The items must have their texts whole.
import type { Item, Items } from '../request.js';
import { partsOf } from './parts.js';

/** Tokenizers split text about like this, and then split further. Chinese and Japanese have no spaces to split at. */
const PIECE = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,3}|[^\s\p{L}\p{N}]?\p{L}{1,16}|\p{N}{1,3}|[^\s\p{L}\p{N}]{1,64}/gu;

/** Leaves out reasoning, which templates may drop, and images, whose cost differs from model to model. */
export function itemText(item: Item, imageNote = ''): string {
  if (item.type === 'function_call') return `${item.name} ${item.arguments}`;
  if (item.type === 'custom_tool_call') return `${item.name} ${item.input}`;
  if (item.type === 'agent_message') {
    return item.content.map((part) => ('text' in part ? part.text : part.encrypted_content)).join('\n');
  }
  const content = item.type === 'message' ? item.content : 'output' in item ? item.output : [];
  return partsOf(content)
    .map((part) => (part.type === 'text' ? part.text : imageNote))
    .join('\n');
}

export function leastTokens(text: string): number {
  let count = 0;
  for (PIECE.lastIndex = 0; PIECE.test(text);) count++;
  return count;
}

export function leastTokensOf(items: Items): number {
  return items.reduce((sum, item) => sum + leastTokens(itemText(item)), 0);
}

/** The instructions before the first message. */
export function leadingInstructions(input: Items): Items {
  const end = input.findIndex((item) => item.type !== 'message' || !['developer', 'system'].includes(item.role));
  return end < 0 ? input : input.slice(0, end);
}
