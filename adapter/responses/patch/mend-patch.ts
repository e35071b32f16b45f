import { fromUnifiedDiff, plainHunks } from './unified-diff.js';

const begin = '*** Begin Patch';
const end = '*** End Patch';

const envelope = /^\*{2,} ?(begin|end)[ _]patch[\s*]*$/i;
const header = /^\*{3} ?(add|create|new|update|delete) file: ?(.*\S)/i;
const verbs: Record<string, string> = { u: 'Update', d: 'Delete' };

interface Section {
  header: string;
  lines: string[];
}

/** Mends the markers of an unwrapped patch, and never the lines that it adds or removes. */
export function mendPatch(text: string): string | undefined {
  const given = withoutBlankEnds(text.split('\n'));
  const lines = dedent(given);
  const [first = '', last = ''] = [lines[0]?.trim(), lines.at(-1)?.trim()];
  const isBegun = markerOf(first) === begin;
  // A model that has put a plus before each line of a new file may put one before the last marker too.
  const isEnded = markerOf(last) === end || (isBegun && last === `+${end}` && !text.includes(`+${begin}`));
  if (!isEnded && (isBegun || lines.some((line) => markerOf(line) === begin))) return undefined;

  const body = withoutBlankEnds(lines.slice(isBegun ? 1 : 0, isEnded ? -1 : undefined), 'start');
  if (body[0]?.startsWith('*** Environment ID:')) return text;
  const isDiff = /^(diff |--- |Index: )/.test(body[0] ?? '');
  const sections = sectionsOf((isDiff ? fromUnifiedDiff(body, isEnded) : body) ?? []);
  const mended = sections?.map(mendSection);
  if (!mended?.length || mended.includes(undefined)) return undefined;

  const patch = [begin, ...(mended as string[][]).flat(), end];
  const isSame = patch.length === given.length && patch.every((line, index) => line.trim() === given[index]?.trim());
  return isSame && lines === given ? text : patch.join('\n');
}

function markerOf(line: string): string | undefined {
  const word = envelope.exec(line)?.[1]?.toLowerCase();
  return word && (word === 'begin' ? begin : end);
}

/** A line of one space is an empty line of context, so it stays unless a marker comes before it. */
function withoutBlankEnds(lines: string[], only?: 'start'): string[] {
  const start = lines.findIndex((line) => line.trim() !== '');
  const last = lines.findLastIndex((line) => line.trim() !== '');
  if (only) return lines.slice(start);
  const isMarked = markerOf(lines[last]?.trim() ?? '');
  return lines.slice(start, (isMarked ? last : lines.findLastIndex((line) => !/^\r?$/.test(line))) + 1);
}

function dedent(lines: string[]): string[] {
  const indent = /^[ \t]*/.exec(lines[0] ?? '')?.[0] ?? '';
  const isIndented = indent !== '' && lines.every((line) => line.startsWith(indent) || line.trim() === '');
  return isIndented ? lines.map((line) => line.slice(indent.length)) : lines;
}

/** The part of each file. Patches that follow one another are joined, unless one builds on another. */
function sectionsOf(lines: string[]): Section[] | undefined {
  const sections: Section[] = [];
  const paths: string[] = [];
  let current: Section | undefined;
  let isJoined = false;
  for (const line of lines) {
    // In an update, a line that starts with a space is context, whatever follows.
    const bare = current?.header.startsWith('*** Update') ? line : line.trimStart();
    const [, verb = '', decorated] = header.exec(bare) ?? [];
    if (decorated) {
      const path = decorated.replace(/ \*{3}$/, '');
      current = { header: `*** ${verbs[verb.charAt(0).toLowerCase()] ?? 'Add'} File: ${path}`, lines: [] };
      sections.push(current);
      paths.push(path);
    } else if (markerOf(bare)) {
      isJoined = true;
      current = undefined;
    } else if (current) current.lines.push(line);
    else if (bare !== '') return undefined;
  }
  return isJoined && new Set(paths).size < paths.length ? undefined : sections;
}

function mendSection({ header, lines }: Section): string[] | undefined {
  const body = withoutFileNames(lines).filter((line) => !line.startsWith('\\ No newline at end of file'));
  const mended = header.startsWith('*** Update')
    ? plainHunks(body.map((line) => line.replace(/^(\*{3} (?:Move to: .*|End of File)) \*{3}(?=\r?$)/, '$1')))
    : wholeFile(body, header.startsWith('*** Add'));
  return mended && [header, ...mended];
}

/** Models repeat the two lines with which a unified diff names a file. */
function withoutFileNames(lines: string[]): string[] {
  const [from = '', to = '', next = ''] = lines;
  const [old, now] = [from, to].map((line) => /^(?:---|\+\+\+) (?:[ab]\/)?(.*)/.exec(line)?.[1]);
  const isNaming = from.startsWith('-') && to.startsWith('+') && now && (old === now || old === '/dev/null');
  return isNaming && next.startsWith('@@') ? lines.slice(2) : lines;
}

/** The lines of a file that is added. One that is deleted has none. */
function wholeFile(given: string[], isAdded: boolean): string[] | undefined {
  const start = /^@@( -0,0 \S+ @@)?\s*$/.test(given[0] ?? '') ? 1 : 0;
  const lines = given.slice(start, given.findLastIndex((line) => !/^(\*{3} End of File)?\s*$/.test(line)) + 1);
  if (!isAdded) return lines.length === 0 ? lines : undefined;
  const marked = lines.map((line) => (line.trim() === '' ? `+${line}` : line));
  return marked.every((line) => line.startsWith('+')) ? marked : undefined;
}
