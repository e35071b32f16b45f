/** What a case can come to, worst first, with its words in a count and how a reporter marks it. */
export const STATUSES = {
  failed: { label: 'failed', tone: 'bad', mark: '✗' },
  fixed: { label: 'passed unexpectedly', tone: 'bad', mark: '↑' },
  missing: { label: 'missing', tone: 'bad', mark: '?' },
  error: { label: 'could not run', tone: 'warn', mark: '!' },
  flaky: { label: 'flaky', tone: 'warn', mark: '~' },
  'known-failure': { label: 'known to fail', tone: 'muted', mark: '×' },
  'not-applicable': { label: 'skipped', tone: 'muted', mark: '–' },
  passed: { label: 'passed', tone: 'good', mark: '✓' },
} as const;

export type Status = keyof typeof STATUSES;

/** How many cases have each status that occurs, worst first. */
export const countStatuses = (cases: { status: Status }[]): [Status, number][] =>
  (Object.keys(STATUSES) as Status[])
    .map((status): [Status, number] => [status, cases.filter((found) => found.status === status).length])
    .filter(([, count]) => count > 0);

/** Such as "12 passed, 0 failed, 1 flaky". */
export function totals(cases: { status: Status }[]): string {
  const counts = new Map<Status, number>([['passed', 0], ['failed', 0], ...countStatuses(cases)]);
  return [...counts].map(([status, count]) => `${count} ${STATUSES[status].label}`).join(', ');
}
