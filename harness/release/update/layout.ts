import { paint } from '../../base/paint.js';
import type { CaseName } from '../../evidence/formats/comparison-schema.js';

const WIDTH = 116;

/** Sets lists and sections for a terminal, cut to a length unless all of them is wanted. */
export class Layout {
  constructor(private readonly all: boolean) {}

  /** Nothing, if it has no entries. */
  section(title: string, entries: string[], limit = 8): string {
    const shown = this.#cut(entries.filter(Boolean), limit);
    return shown.length === 0 ? '' : [paint('bold', title), ...shown].join('\n').replaceAll('\n', '\n  ');
  }

  /** A label and its names, in lines that break between names. Nothing, if there are none. */
  list(label: string, names: string[], limit: number, separator = ', '): string {
    if (names.length === 0) return '';
    const lines = [`${label}: `];
    for (const [index, name] of this.#cut(names, limit).entries()) {
      const line = `${lines.pop()}${index > 0 ? separator : ''}`;
      lines.push(...(index > 0 && line.length + name.length > WIDTH ? [line.trimEnd(), `    ${name}`] : [line + name]));
    }
    return lines.join('\n');
  }

  #cut(entries: string[], limit: number): string[] {
    return this.all || entries.length <= limit + 1
      ? entries
      : [...entries.slice(0, limit), `and ${entries.length - limit} more`];
  }
}

export const titleOf = ({ scenario, name }: CaseName): string => `${scenario} › ${name}`;
