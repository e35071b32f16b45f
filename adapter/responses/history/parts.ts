import type { ItemOf } from '../request.js';

export interface TextPart {
  type: 'text';
  text: string;
}

export type Part = TextPart | { type: 'image'; url: string };

type Content = ItemOf<'message'>['content'] | ItemOf<'function_call_output'>['output'];

/** The content of a message or a result, without the blank texts that Anthropic refuses. */
export function partsOf(content: Content): Part[] {
  const parts = typeof content === 'string' ? [textPart(content)] : content.map(toPart);
  return parts.filter((part) => part.type !== 'text' || /\S/.test(part.text));
}

function toPart(part: Exclude<Content, string>[number]): Part {
  if ('text' in part) return textPart(part.text);
  if ('image_url' in part) return { type: 'image', url: part.image_url };
  return textPart(`[Content of type ${part.type} cannot be shown to this model.]`);
}

export function textPart(text: string): TextPart {
  return { type: 'text', text };
}

export function textOf(parts: Part[]): string {
  return parts
    .filter((part) => part.type === 'text')
    .map(({ text }) => text)
    .join('\n\n');
}
