import { groupBy } from '../../base/group-by.js';
import type { Json, JsonObject } from '../../base/json.js';
import type { Judgement } from '../../compare/declarations.js';
import { type ComparedSide, segmentsOf } from '../../compare/transcript.js';
import type { TranscriptFile } from '../../evidence/formats/transcript-schema.js';

/** One row of the two timelines: a call, a frame, a model request or a file, as each side had it. */
export interface Step {
  /** `calls`, `chats`, `notices`, `upstream` or `files`. */
  section: string;
  /** The chat, the method or the file. */
  lane: string;
  direct?: Json;
  adapter?: Json;
  differences: Judgement['differences'];
}

/**
 * Pairs the entries of the two sides, in the direct side's order. The differences say which entries only one side has;
 * within a lane the rest pair up in turn, just as they were compared.
 */
export function alignSteps({ sides: { direct, adapter }, differences }: TranscriptFile): Step[] {
  const byEntry = groupBy(differences, ({ pointer }) => entryOf(pointer));
  const only = (side: ComparedSide, at: string): Judgement['differences'] =>
    (byEntry.get(at) ?? []).filter(
      (found) => found.pointer === at && found[side === 'direct' ? 'adapter' : 'direct'] === undefined,
    );

  const added = new Set(adapter?.timeline.filter((at) => only('adapter', at).length > 0));
  const waiting = groupBy(adapter?.timeline.filter((at) => !added.has(at)).reverse() ?? [], laneOf);
  const paired = new Map<string, Step>();
  const steps = (direct?.timeline ?? []).map((at) => {
    const twin = only('direct', at).length > 0 ? undefined : waiting.get(laneOf(at))?.pop();
    const own = (byEntry.get(at) ?? []).filter((found) => !only('adapter', at).includes(found));
    const step = makeStep(at, { direct: valueAt(direct, at), adapter: valueAt(adapter, twin) }, own);
    if (twin !== undefined) paired.set(twin, step);
    return step;
  });

  // What only the adapter showed goes after the entry that it followed there.
  const extras = new Map<Step | undefined, Step[]>();
  let anchor: Step | undefined;
  for (const at of adapter?.timeline ?? []) {
    anchor = paired.get(at) ?? anchor;
    if (paired.has(at)) continue;
    const step = makeStep(at, { adapter: valueAt(adapter, at) }, only('adapter', at));
    if (!extras.get(anchor)?.push(step)) extras.set(anchor, [step]);
  }
  const all = [...(extras.get(undefined) ?? []), ...steps.flatMap((step) => [step, ...(extras.get(step) ?? [])])];

  // A lane that one side lacks is one difference, shown at the lane's first entry. A file is on no timeline.
  const placed = new Set(all.flatMap((step) => step.differences));
  for (const found of differences.filter((difference) => !placed.has(difference))) {
    const fresh = makeStep(found.pointer, { direct: found.direct, adapter: found.adapter }, [found]);
    const first = all.find(({ section, lane }) => section === fresh.section && lane === fresh.lane);
    if (first) first.differences.push(found);
    else all.push(fresh);
  }
  return all;
}

function makeStep(at: string, values: Pick<Step, 'direct' | 'adapter'>, differences: Step['differences']): Step {
  const [section = '', lane = ''] = segmentsOf(at);
  return { section, lane, ...values, differences };
}

const valueAt = (side: TranscriptFile['sides']['direct'], at: string | undefined): Json | undefined =>
  at === undefined
    ? undefined
    : segmentsOf(at).reduce<Json | undefined>(
        (value, key) => (value as JsonObject | undefined)?.[key],
        side?.transcript,
      );

const entryOf = (pointer: string): string => pointer.split('/', pointer.startsWith('/calls/') ? 3 : 4).join('/');

const laneOf = (entry: string): string => entry.slice(0, entry.lastIndexOf('/'));
