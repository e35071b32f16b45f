import { randomUUID } from 'node:crypto';
import type { Item } from './request.js';

/** OpenAI refuses an item whose id lacks the prefix of its type. */
export const idPrefixes: Partial<Record<Item['type'], string>> = {
  message: 'msg',
  reasoning: 'rs',
  function_call: 'fc',
  custom_tool_call: 'ctc',
  tool_search_call: 'tsc',
};

export function mintId(kind: Item['type'] | 'resp' | 'call'): string {
  return `${idPrefixes[kind as Item['type']] ?? kind}_${randomUUID().replaceAll('-', '')}`;
}
