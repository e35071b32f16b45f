import { counted } from '../../../base/text.js';
import type { CaseReceipt } from '../../../evidence/formats/receipt-schema.js';
import { STATUSES } from '../../../evidence/summary/statuses.js';
import type { CaseDetail, ListedCase } from '../../html/page-data.js';
import { alignSteps } from '../../timeline/align-steps.js';
import { caseLink, data } from '../parts/data.js';
import { type Child, element } from '../parts/element.js';
import { bullets, button, code, disclosure, section, statusMark } from '../parts/widgets.js';
import { declaredDifferences, firstDifference, staleDeclarations } from './difference-sections.js';
import { timelines } from './timelines.js';

const KINDS = { compared: 'compared on both sides', 'adapter-only': 'adapter only', baseline: 'without an adapter' };
const FAILURE_TITLES = {
  direct: 'It failed without the adapter',
  adapter: 'It failed through the adapter',
  none: 'It failed',
};

/** One run of one case: what went wrong first, then how to repeat it, then all that happened. */
export function caseView(found: ListedCase, { receipt, repeat, transcripts }: CaseDetail): HTMLElement {
  const steps = transcripts ? alignSteps(transcripts) : [];
  const failure = transcripts?.failure ?? receipt?.failure;
  const differences = (transcripts ?? receipt)?.differences ?? [];
  const sides = (['direct', 'adapter'] as const).filter((side) => transcripts?.sides[side]);
  return element(
    'article',
    {},
    heading(found, receipt),
    [found.reason, receipt?.note].map((note) => note && element('p', 'note', note)),
    section(FAILURE_TITLES[failure?.side ?? 'none'], failure && element('pre', 'card message', failure.message)),
    firstDifference(steps, differences),
    staleDeclarations(transcripts?.stale ?? receipt?.staleDeclarations ?? []),
    section('Repeat it', repeat && element('div', 'card command', code(repeat), copyButton(repeat))),
    declaredDifferences(differences),
    section('Replaced for the replay', traceNotes(receipt?.replacements)),
    section('Where the engine left the recording', traceNotes(receipt?.departures)),
    section('Timelines', timelines(steps, sides), receipt && measured(receipt)),
    receipt?.transcripts && !transcripts && element('p', 'note', 'Its transcripts were not found beside the receipt.'),
  );
}

function heading(found: ListedCase, receipt: CaseReceipt | undefined): HTMLElement {
  const runs = data.cases.filter(({ scenario, name }) => scenario === found.scenario && name === found.name);
  const tabs = runs.map((run) =>
    element('a', { href: caseLink(run), 'aria-current': run === found && 'page' }, statusMark(run.status), run.leg),
  );
  const { tone, label } = STATUSES[found.status];
  const facts = receipt && ` · ${KINDS[receipt.kind]} · ${(receipt.durationMs / 1000).toFixed(1)} s`;
  return element(
    'header',
    'case',
    element('p', 'dim', element('b', {}, found.scenario), ' ', data.scenarios[found.scenario]),
    element('h1', {}, found.name),
    element('div', 'tabs', tabs, element('span', 'dim', element('b', tone, label), facts)),
  );
}

function measured({ observed: { adapter, direct } }: CaseReceipt): string | undefined {
  const side = adapter ?? direct;
  if (!side) return undefined;
  const requests = Object.values(side.upstreamRequests).reduce((sum, count) => sum + count, 0);
  return [
    counted(side.calls, 'call'),
    counted(side.frames, 'event'),
    counted(requests, 'model request'),
    counted(side.outboundAttempts, 'outbound attempt'),
  ].join(' · ');
}

const traceNotes = (notes: CaseReceipt['replacements'] = []): Child =>
  notes.length > 0 &&
  disclosure('more', counted(notes.length, 'place'), () =>
    bullets(notes.map(({ line, what }) => `Line ${line}: ${what}`)),
  );

const copyButton = (text: string): Child =>
  button('Copy', (self) => {
    const say = (outcome: string) => () => (self.textContent = outcome);
    navigator.clipboard.writeText(text).then(say('Copied'), say('Not allowed'));
  });
