const numbers = /^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/;

/** Git's lines that say nothing which a patch cannot. A mode, a copy or a binary file is not among them. */
const harmless = /^(index |Index: |={10}|(new|deleted) file mode 100644|similarity index |rename (from|to) |\s*$)/;

/**
 * A unified diff as the lines of a patch, with its hunks as they were. Undefined where it does what a patch cannot.
 * Unless a marker shows that it `isWhole`, its last hunk must be as long as it says.
 */
export function fromUnifiedDiff(lines: string[], isWhole: boolean): string[] | undefined {
  if (!isWhole && isCutShort(lines)) return undefined;
  const patch: string[] = [];
  let place: 'preface' | 'hunks' | 'deleted' = 'preface';
  let awaitsFile = false;
  let isRenamed = false;
  for (let index = 0; index < lines.length; index++) {
    const [line = '', next = '', third = ''] = lines.slice(index, index + 3);
    if (line.startsWith('--- ') && next.startsWith('+++ ') && third.startsWith('@@')) {
      const headers = headersOf(line, next, isRenamed);
      if (!headers) return undefined;
      patch.push(...headers);
      place = headers[0]?.startsWith('*** Delete') ? 'deleted' : 'hunks';
      awaitsFile = isRenamed = false;
      index++;
    } else if (/^(diff |Index: )/.test(line)) {
      if (awaitsFile) return undefined;
      awaitsFile = true;
      place = 'preface';
    } else if (place === 'preface') {
      if (!harmless.test(line)) return undefined;
      isRenamed ||= line.startsWith('rename ');
    } else if (!(place === 'deleted' ? /^([-@\\]|\s*$)/ : /^([-+ @\\]|\s*$)/).test(line)) return undefined;
    else if (place === 'hunks') patch.push(line);
  }
  return awaitsFile ? undefined : patch;
}

function headersOf(fromLine: string, toLine: string, isRenamed: boolean): string[] | undefined {
  let [from = '', to = ''] = [fromLine, toLine].map((line) => line.slice(4).split('\t')[0]?.trim());
  // Git quotes a name in which it has escaped something.
  if (from.startsWith('"') || to.startsWith('"')) return undefined;
  if (/^(a\/|\/dev\/null$)/.test(from) && /^(b\/|\/dev\/null$)/.test(to)) {
    [from, to] = [from.replace(/^a\//, ''), to.replace(/^b\//, '')];
  }
  if (from === '/dev/null') return [`*** Add File: ${to}`];
  if (to === '/dev/null') return [`*** Delete File: ${from}`];
  if (from === to) return [`*** Update File: ${to}`];
  return isRenamed ? [`*** Update File: ${from}`, `*** Move to: ${to}`] : undefined;
}

function isCutShort(lines: string[]): boolean {
  const start = lines.findLastIndex((line) => line.startsWith('@@'));
  const [isCounted, , old = '1', now = '1'] = numbers.exec(lines[start] ?? '') ?? [];
  const count = (other: string): number =>
    lines.slice(start + 1).filter((line) => !line.startsWith(other) && !line.startsWith('\\')).length;
  return isCounted !== undefined && (count('+') < Number(old) || count('-') < Number(now));
}

/**
 * The hunks of an update without their line numbers, which the engine would look for as text. It places a hunk by its
 * context alone, so one that has only numbers to place it gives undefined.
 */
export function plainHunks(lines: string[]): string[] | undefined {
  const plain = [...lines];
  for (const [index, line] of lines.entries()) {
    const [isNumbered, start] = numbers.exec(line) ?? [];
    if (isNumbered ?? /^@@ (\.\.\. )?@@\s*$/.test(line)) plain[index] = '@@';
    if (!isNumbered) continue;
    let isPlaced = false;
    for (let at = index + 1; !isPlaced && !(lines[at] ?? '@@').startsWith('@@'); at++) {
      isPlaced = (start === '1' ? /^(-| .*\S)/ : /^ .*\S/).test(lines[at] ?? '');
    }
    if (!isPlaced) return undefined;
  }
  return plain;
}
