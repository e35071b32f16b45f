import { groupBy } from '../../base/group-by.js';
import { countStatuses, STATUSES, totals } from '../../evidence/summary/statuses.js';
import { type CaseSummary, caseText, headline, needsAttention, type Summary } from '../../evidence/summary/summary.js';

/** GitHub drops a summary of over 1 MiB. */
const SHOWN = { failures: 50, problems: 50, characters: 4000 };

/** The verdict, a table of scenarios by leg, and the first failures. */
export function markdown(summary: Summary): string {
  const { legs, cases, problems } = summary;
  const rows = [...groupBy(cases, ({ scenario }) => scenario)].map(([scenario, members]) => [
    escape(scenario),
    ...legs.map(({ id }) => cell(members.filter(({ leg }) => leg === id))),
  ]);
  const table = [['Scenario', ...legs.map(({ id }) => escape(id))], ['---', ...legs.map(() => '---')], ...rows];
  const failures = cases.filter(needsAttention);
  const hidden = failures.length - SHOWN.failures;

  const blocks = [
    `## ${summary.verdict === 'pass' ? '✅' : '❌'} ${headline(summary)}`,
    totals(cases),
    problems
      .slice(0, SHOWN.problems)
      .map((problem) => `- ${escape(problem)}`)
      .join('\n'),
    table.map((row) => `| ${row.join(' | ')} |`).join('\n'),
    ...failures.slice(0, SHOWN.failures).map((found) => `### ${escape(found.title)}\n\n${fenced(caseText(found))}`),
    hidden > 0 ? `${hidden} more are in the report.` : '',
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

const cell = (cases: CaseSummary[]): string =>
  countStatuses(cases)
    .map(([status, count]) =>
      `${count} ${STATUSES[status].label}`.replace(/.+/, STATUSES[status].tone === 'bad' ? '**$&**' : '$&'),
    )
    .join(', ');

const escape = (text: string): string => text.replace(/[\\`*_[\]<>|&#~!$@]/g, '\\$&').replace(/\s+/g, ' ');

/** The fence is longer than any run of backticks inside it. */
function fenced(whole: string): string {
  const text = whole.slice(0, SHOWN.characters);
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}text\n${text}\n${fence}`;
}
