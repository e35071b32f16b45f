import { paint } from '../../base/paint.js';
import type { Measurement, Ratio } from './suite.js';

export interface Figures {
  what: string;
  unit: string;
  /** `low` and `high` are the quartiles. */
  subjects: Record<string, { median: number; low: number; high: number }>;
  ratios: (Ratio & { value: number; met?: boolean })[];
}

export function summarise({ what, unit, samples, ratios }: Measurement): Figures {
  const subjects = Object.fromEntries(
    Object.entries(samples).map(([name, values]) => [
      name,
      { median: quantile(values, 0.5), low: quantile(values, 0.25), high: quantile(values, 0.75) },
    ]),
  );
  const median = (name: string): number => subjects[name]?.median ?? Number.NaN;
  return {
    what,
    unit,
    subjects,
    ratios: ratios.map((ratio) => {
      const { of, to, above, goal } = ratio;
      const floor = above === undefined ? 0 : median(above);
      const value = (median(of) - floor) / (median(to) - floor);
      if (goal === undefined || 'atLeast' in goal) return { ...ratio, value, met: goal && value >= goal.atLeast };
      return { ...ratio, value, met: value <= goal.atMost || median(of) - median(to) <= (goal.orWithin ?? -Infinity) };
    }),
  };
}

function quantile(values: number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  const [below = Number.NaN, above = below] = sorted.slice(Math.floor(position));
  return below + (above - below) * (position % 1);
}

const figure = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** A measurement as a few lines: each subject's median and quartiles, then the ratios with their goals. */
export function describeFigures({ what, unit, subjects, ratios }: Figures): string {
  const rows = Object.entries(subjects).map(([name, { median, low, high }]) => {
    const spread = low === high ? '' : paint('dim', `  ${figure(low)} to ${figure(high)}`);
    return `${name.padEnd(18)}${figure(median).padStart(9)} ${unit}${spread}`;
  });
  return [paint('bold', what), ...rows, ...ratios.map((ratio) => describeRatio(ratio, unit))].join('\n  ');
}

function describeRatio({ of, to, above, goal, value, met }: Figures['ratios'][number], unit: string): string {
  const ratio = `${of} / ${to}${above === undefined ? '' : `, added to ${above}`}: ${value.toFixed(2)}`;
  if (goal === undefined) return ratio;
  const slack = 'orWithin' in goal ? `, or within ${goal.orWithin} ${unit}` : '';
  const aim = 'atMost' in goal ? `at most ${goal.atMost}${slack}` : `at least ${goal.atLeast}`;
  return `${ratio} ${met ? paint('green', `(meets ${aim})`) : paint('yellow', `(misses ${aim})`)}`;
}
