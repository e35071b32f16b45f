import { writeFileSync } from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { exchange, HEADER, jsonLines } from '../testing/trace-files.js';
import { readTrace } from './read-trace.js';

const file = path.join(t.testdir(), 'trace.jsonl');
const entries = [
  HEADER,
  ...exchange('thread/list', { searchTerm: 'naïve \u2028 "😀"', limit: -1.5e3, archived: true }),
];
const clean = jsonLines(entries);

function read(content) {
  writeFileSync(file, content);
  const cuts = [];
  return {
    entries: Array.from(
      readTrace(file, (line) => cuts.push(line)),
      ({ entry }) => entry,
    ),
    cuts,
  };
}

t.test('a byte order mark, CRLF, blank lines and a missing last line feed change nothing', async (t) => {
  for (const text of [
    `\ufeff${clean}`,
    clean.replaceAll('\n', '\r\n'),
    `\n${clean.replaceAll('\n', '\n \n')}`,
    clean.trim(),
  ]) {
    t.strictSame(read(text), { entries, cuts: [] });
  }
});

t.test('a last line that is cut off at any byte is reported, and what comes before it is read', async (t) => {
  const last = Buffer.from(JSON.stringify(entries[1]));
  const results = Array.from({ length: last.length - 1 }, (_, index) =>
    JSON.stringify(read(Buffer.concat([Buffer.from(clean), last.subarray(0, index + 1)]))),
  );
  t.strictSame([...new Set(results)], [JSON.stringify({ entries, cuts: [4] })]);
});

t.test('a run that was killed in the middle of a line does not spoil the next', async (t) => {
  t.strictSame(read(`${clean}{"from":"eng\n${clean}`), { entries: [...entries, ...entries], cuts: [4] });
});

t.test('any other fault is named by its line', async (t) => {
  const nested = `{"from":"client","frame":{"id":1,"result":${'['.repeat(50_000)}${']'.repeat(50_000)}}}`;
  for (const [text, message] of [
    [
      `${clean}\n{"from":"eng\n${JSON.stringify(entries[1])}\n`,
      /^Line 5 of .* is not valid JSON\. Mend or delete that line\.$/,
    ],
    [`${clean}{"from":oops}`, /^Line 4 of .* is not valid JSON/],
    [`${clean}{"from":"client","frame":{}}`, /^Line 4 of .* has no JSON-RPC message/],
    [`${clean}{"from":"me"}`, /^Line 4 of .* needs "from"/],
    [clean + nested, /^Line 4 of .* is nested over 256 levels deep/],
    ['{"traceVersion":2}', /^Line 1 of .* has trace version 2, and this release reads version 1\. Update Lockstep\.$/],
    ['a,b\n1,2\n', /^Line 1 of .* is not the header of a trace/],
    ['\n', /is empty/],
  ]) {
    t.throws(() => read(text), { name: 'CannotRun', message });
  }
});
