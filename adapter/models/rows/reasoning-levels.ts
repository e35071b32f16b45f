import type { ReasoningLevel } from './row.js';

const DESCRIPTIONS = new Map([
  ['none', 'Answers without thinking'],
  ['minimal', 'Barely thinks'],
  ['low', 'Thinks briefly'],
  ['medium', 'Thinks enough for everyday tasks'],
  ['high', 'Thinks longer, for hard tasks'],
  ['xhigh', 'Thinks much longer'],
  ['max', 'Thinks as long as it can'],
]);

/** Describes the config's efforts, in the provider's words where it has some. */
export function describeEfforts(efforts: readonly string[], stated: readonly ReasoningLevel[]): ReasoningLevel[] {
  return efforts.map(
    (effort) =>
      stated.find((level) => level.effort === effort) ?? { effort, description: DESCRIPTIONS.get(effort) ?? effort },
  );
}

/** The preferred effort if it is offered, else medium, else the one in the middle. */
export function defaultEffort(levels: readonly ReasoningLevel[], preferred?: string | null): string | undefined {
  const offered = levels.map(({ effort }) => effort);
  return (
    [preferred ?? 'medium', 'medium'].find((effort) => offered.includes(effort)) ?? offered[(offered.length - 1) >> 1]
  );
}
