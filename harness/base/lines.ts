import type { Readable } from 'node:stream';

/** Calls back for each line of a stream. */
export function eachLine(stream: Readable, onLine: (line: string) => void): void {
  const splitter = new LineSplitter();
  stream.setEncoding('utf8');
  stream.on('data', (chunk: string) => splitter.add(chunk).forEach((line) => onLine(line)));
  stream.on('end', () => splitter.rest === '' || onLine(splitter.rest));
}

/** Finds lines in text that comes in pieces. Only LF ends one: `readline` also splits at U+2028, which JSON may hold. */
export class LineSplitter {
  /** The line that has not ended yet. */
  rest = '';

  /** Gives the lines that this piece completes. */
  add(piece: string): string[] {
    const lines = piece.split('\n');
    lines[0] = this.rest + lines[0];
    this.rest = lines.pop() ?? '';
    return lines;
  }
}
