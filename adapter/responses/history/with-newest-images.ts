import { isObject } from '../../base/json.js';
import type { Items } from '../request.js';

const note = { type: 'input_text', text: '[An image is left out here, because the provider refuses it.]' } as const;

/**
 * Puts a note in the place of all but the newest images. Those that the model is being shown just now always stay: if
 * the provider refuses one of them, the user must hear of it.
 */
export function withNewestImages(input: Items, count: number): Items {
  const firstNew = Math.min(input.length - 1, input.findLastIndex((item) => !('output' in item)) + 1);
  let seen = 0;
  const mended = input.toReversed().map((item, age) => {
    const key = 'output' in item ? 'output' : 'content';
    const parts = (item as Partial<Record<typeof key, string | { type: string }[]>>)[key];
    if (!Array.isArray(parts)) return item;
    const isNew = age < input.length - firstNew;
    return {
      ...item,
      [key]: parts.map((part) => (part.type === 'input_image' && ++seen > count && !isNew ? note : part)),
    };
  });
  return mended.reverse();
}

export function countImages(input: Items): number {
  const parts = input.flatMap((item): unknown => ('output' in item ? item.output : 'content' in item && item.content));
  return parts.filter((part) => isObject(part) && part.type === 'input_image').length;
}
