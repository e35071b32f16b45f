import type { Receipt, Shard } from '../evidence/receipt-schema.js';
import { CannotRun } from '../support/errors.js';
import type { LoadedScenario } from './load-scenarios.js';
import type { RunContext } from './run-context.js';
import type { Case } from './scenario.js';
import { shardPlans } from './shard-plans.js';

export interface Selection {
  /** Keeps the cases whose name holds this text, in any letter case. */
  grep?: string;
  /** Keeps every `count`th case, from the `index`th on. Both count from 1. */
  shard?: Shard;
}

export interface Plan {
  scenario: LoadedScenario;
  cases: Case[];
  /** The cases that these engines cannot run, and why. */
  notApplicable: { name: string; reason: string }[];
  shard?: Receipt['shard'];
}

/** Decides what runs. Selecting nothing is an error, so that a typing mistake cannot pass. */
export function selectCases(
  scenarios: LoadedScenario[],
  { grep, shard }: Selection,
  context: Pick<RunContext, 'adapter' | 'engines'>,
): Plan[] {
  const plans = scenarios.map((scenario) => planScenario(scenario, context, grep));
  if (plans.every(({ cases, notApplicable }) => cases.length + notApplicable.length === 0)) {
    const cause = grep === undefined ? 'can run with these options' : `matches "${grep}"`;
    throw new CannotRun(`No case ${cause}. "harness list" shows them all.`);
  }
  return shardPlans(plans, shard);
}

function whyNot(
  { lockstepOnly, notApplicable }: Case,
  context: Pick<RunContext, 'adapter' | 'engines'>,
): string | false {
  if (lockstepOnly && context.adapter?.name === 'custom') return "It runs Lockstep's own commands.";
  return notApplicable?.(context.engines) ?? false;
}

const hasBaseline = ({ adapterOnly, holdsAlone = false, knownFault }: Case): boolean =>
  adapterOnly === undefined || holdsAlone || knownFault !== undefined;

export function planScenario(
  scenario: LoadedScenario,
  context: Pick<RunContext, 'adapter' | 'engines'>,
  grep = '',
): Plan {
  const wanted = scenario.cases
    .filter(({ name }) => name.toLowerCase().includes(grep.toLowerCase()))
    .filter((testCase) => context.adapter !== undefined || hasBaseline(testCase))
    .map((testCase) => ({ testCase, reason: whyNot(testCase, context) }));
  return {
    scenario,
    cases: wanted.filter(({ reason }) => !reason).map(({ testCase }) => testCase),
    notApplicable: wanted.flatMap(({ testCase, reason }) => (reason ? [{ name: testCase.name, reason }] : [])),
  };
}
