import { styleText } from 'node:util';

/** Colours text for a stream that shows colours. */
export const paint = (
  style: Parameters<typeof styleText>[0],
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string => (stream.isTTY && stream.hasColors() ? styleText(style, text) : text);
