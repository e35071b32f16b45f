import { isDeepStrictEqual } from 'node:util';
import { CheckFailure } from '../base/errors.js';
import { groupBy } from '../base/group-by.js';
import { shownPath } from '../base/paths.js';
import type { Shard } from '../runner/plans.js';
import { lastFinish, type Receipt, worstVerdict } from './formats/receipt-schema.js';
import type { Evidence } from './read-evidence.js';

/** The receipts of one path, from each shard that has it. */
type Parts = [[string, Receipt], ...[string, Receipt][]];

/** The evidence that one run would have left. It refuses shards that are not the parts of one run, each once. */
export function joinShards(parts: Evidence[]): Omit<Evidence, 'folder'> {
  requireEachOnce(parts);
  const gate = parts[0]?.gate;
  const stranger = parts.find((part) => !isDeepStrictEqual(part.gate?.release, gate?.release));
  if (stranger) refuse(`${names([parts[0], stranger])} gate different builds, scenarios or configs`);

  const files = parts.flatMap(({ receipts }) => [...receipts]).sort(([a], [b]) => (a < b ? -1 : Number(a > b)));
  // A gate's own record says what each receipt must be, and its verdict names what is not.
  if (!gate) requireOneRun(files.map(([, receipt]) => receipt));
  const byFile = groupBy(files, ([file]) => file);
  const receipts = [...byFile].map(([file, shares]) => [file, joinReceipts(shares)] as const);
  if (!gate) byFile.forEach(requireEachCase);
  return { gate: gate && { ...gate, shard: undefined }, receipts: new Map(receipts) };
}

function requireEachOnce(parts: Evidence[]): void {
  const count = shardOf(parts[0] as Evidence).count;
  const odd = parts.find((part) => shardOf(part).count !== count);
  if (odd) refuse(`${names([parts[0], odd])} are from runs of ${count} and of ${shardOf(odd).count} shards`);

  const byIndex = groupBy(parts, (part) => shardOf(part).index);
  for (const [index, copies] of byIndex) {
    if (copies.length > 1) refuse(`shard ${index}/${count} is doubled, in ${names(copies)}`);
  }
  for (let index = 1; index <= count; index++) if (!byIndex.has(index)) refuse(`shard ${index}/${count} is missing`);
}

function shardOf({ folder, gate, receipts }: Evidence): Shard {
  const [first, ...rest] = gate ? [gate.shard] : [...receipts.values()].map(({ shard }) => shard);
  if (first && rest.every((shard) => shard?.index === first.index && shard.count === first.count)) return first;
  return refuse(`${shownPath(folder)} is not the output of one run with --shard`);
}

function requireOneRun(receipts: Receipt[]): void {
  requireAlike(receipts, ['adapter', 'engines', 'mode', 'platform'], 'the shards');
  const found = receipts.flatMap(({ cases }) => cases).length;
  const total = receipts.map(({ shard }) => shard?.total).find((total) => total !== found);
  if (total !== undefined) refuse(`the shards hold ${found} cases, but their run has ${total}`);
}

/** Shards of two runs that chose different scenarios can add up to the right total. */
function requireEachCase(parts: Parts, file: string): void {
  const held = new Set(parts.flatMap(([, { cases }]) => cases.map(({ name }) => name)));
  const lost = parts[0][1].shard?.cases.find((name) => !held.has(name));
  if (lost !== undefined) refuse(`no shard holds the case "${lost}" of ${file}`);
}

function joinReceipts([[file, first], ...others]: Parts): Receipt {
  const rest = others.map(([, receipt]) => receipt);
  const parts = [first, ...rest];
  requireAlike(parts, ['adapter', 'engines', 'mode', 'scenarioSha256'], `the parts of ${file}`);
  const order = first.shard?.cases ?? [];
  if (rest.some(({ shard }) => !isDeepStrictEqual(shard?.cases, order)))
    refuse(`the parts of ${file} select different cases`);

  const cases = parts.flatMap((part) => part.cases).sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  const doubled = cases.find(({ name }, index) => name === cases[index + 1]?.name);
  if (doubled) refuse(`the case "${doubled.name}" of ${file} is doubled`);
  return {
    ...first,
    verdict: worstVerdict(cases),
    shard: undefined,
    finishedAt: lastFinish(parts) ?? first.finishedAt,
    cases,
    notApplicable: parts.flatMap((part) => part.notApplicable),
  };
}

function requireAlike(receipts: Receipt[], fields: (keyof Receipt)[], subject: string): void {
  const field = fields.find((name) => receipts.some((other) => !isDeepStrictEqual(other[name], receipts[0]?.[name])));
  if (field) refuse(`${subject} differ in "${field}"`);
}

const names = (parts: (Evidence | undefined)[]): string =>
  parts.map((part) => shownPath(part?.folder ?? '')).join(' and ');

function refuse(cause: string): never {
  throw new CheckFailure(`Nothing was merged: ${cause}. Give each shard of one run once.`);
}
