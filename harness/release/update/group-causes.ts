import { mapStrings } from '../../base/json.js';
import { excerpts } from '../../base/text.js';
import { differences } from '../../compare/differences.js';
import type { Transcript } from '../../compare/transcript.js';
import type { CaseName, Cause } from '../../evidence/formats/comparison-schema.js';
import type { CaseResult } from '../../runner/run-case.js';
import type { EngineRun } from './run-on-engine.js';
import type { EngineSchema } from './schema/engine-schema.js';
import { subjectOf } from './subject-of.js';

export interface CasePair extends CaseName {
  before: CaseResult | undefined;
  after: CaseResult | undefined;
}

/** One showing of a cause. */
type Sign = Omit<Cause, 'seenIn' | 'cases'> & { method?: string };

const EXCERPT_WIDTH = 120;

/** Compares each case's transcripts on the two engines. One new field shows in hundreds of frames, and is one cause. */
export function groupCauses(pairs: CasePair[], before: EngineRun, after: EngineRun): Cause[] {
  const causes = new Map<string, Cause>();
  const versions = [before, after].map(({ context }) => context.engines.native.version);
  for (const pair of pairs) {
    const [old, now] = [comparable(pair.before, versions), comparable(pair.after, versions)];
    if (!old || !now) continue;
    const from = { scenario: pair.scenario, name: pair.name };

    for (const { method, ...sign } of withMoves(signsOf(old, now, before.schema, after.schema))) {
      // Errors share their fields, so it is their words that tell them apart.
      const key = [sign.area, sign.change, sign.subject, sign.subject.startsWith('error.') && sign.before].join(' ');
      const cause = causes.get(key) ?? { ...sign, seenIn: [], cases: [] };
      causes.set(key, cause);
      if (method !== undefined && !cause.seenIn.includes(method)) cause.seenIn.push(method);
      if (cause.cases.at(-1) !== from) cause.cases.push(from);
    }
  }
  return [...causes.values()].sort(
    (a, b) => b.cases.length - a.cases.length || a.subject.localeCompare(b.subject, 'en'),
  );
}

function signsOf(old: Transcript, now: Transcript, oldSchema: EngineSchema, newSchema: EngineSchema): Sign[] {
  return differences(old, now).flatMap((difference) => {
    const { direct: was, adapter: is } = difference;
    const change = was === undefined ? 'added' : is === undefined ? 'removed' : 'changed';
    const [before, after] = excerpts(was, is, EXCERPT_WIDTH);
    const subjects = subjectOf(difference, old, change === 'added' ? newSchema : oldSchema);
    return subjects.map(({ within, ...subject }): Sign => ({
      ...subject,
      change: within ? 'changed' : change,
      before,
      after,
    }));
  });
}

/** What one case loses in one place and gains in another has moved. */
function withMoves(signs: Sign[]): Sign[] {
  const subjects = (wanted: Cause['change']): Set<string> =>
    new Set(signs.filter(({ change }) => change === wanted).map(({ subject }) => subject));
  const [removed, added] = [subjects('removed'), subjects('added')];
  return signs.map((sign) =>
    sign.change !== 'changed' && removed.has(sign.subject) && added.has(sign.subject)
      ? { area: sign.area, change: 'changed', subject: `order of ${sign.subject}` }
      : sign,
  );
}

/** The transcript of a case that ran to its end, less what any two releases differ in. */
function comparable(result: CaseResult | undefined, versions: string[]): Transcript | undefined {
  const side = result?.sides.adapter ?? result?.sides.direct;
  if (!side || side.fault) return undefined;
  // One more item in a release would renumber all later ones. Chats and turns keep their numbers.
  return mapStrings(side.transcript, (text) =>
    versions
      .reduce((rest, version) => rest.replaceAll(version, '<version>'), text)
      .replace(/<(?!chat-\d+>|turn-)[\w.-]+-\d+>/g, '<id>'),
  ) as Transcript;
}
