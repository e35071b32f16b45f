import { packageDigest } from '../../base/digests.js';
import { CannotRun } from '../../base/errors.js';
import type { Release } from '../../evidence/formats/gate-schema.js';
import { type Leg, legId } from '../../evidence/summary/summary.js';
import { identifyAdapter, identifyEngines } from '../../evidence/write-receipt.js';
import { createContext } from '../../runner/create-context.js';
import { isUsed, type LoadedScenario, type Plan, planScenario } from '../../runner/plans.js';
import { repeatFlags, type RunOptions } from '../../runner/run-options.js';
import type { Case } from '../../runner/scenario.js';
import type { Adapter, RunContext } from '../../runner/stage/run-context.js';
import { selfcheckScenario } from '../../selfcheck/selfcheck-scenario.js';
import { loadScenarios, refuseRepeatedNames } from '../../sources/load-scenarios.js';
import { loadTraces, shippedTraces } from '../../sources/trace/replay/load-trace.js';
import type { GateConfig } from './load-gate-config.js';

export interface PlannedLeg extends Pick<Leg, 'id' | 'mode'> {
  context: RunContext;
  /** The options with which `harness run` does the same. */
  flags: string[];
  plans: Plan[];
}

/** A leg leaves out the cases that could show nothing there that another leg does not. */
const BELONGS: Record<Leg['mode'], (testCase: Case) => boolean> = {
  adapter: () => true,
  private: ({ executors }) => executors === 'either',
  // Any other case runs without the adapter as the direct side of its comparison.
  baseline: ({ knownFault, holdsAlone = false }) => knownFault !== undefined || holdsAlone,
  selfcheck: () => true,
};

/** Everything that a gate runs, in the order in which shards are dealt. */
export async function planLegs(config: GateConfig, options: RunOptions, signal: AbortSignal): Promise<PlannedLeg[]> {
  const isCustom = options.adapter !== undefined;
  const plan = async (
    mode: Leg['mode'],
    own: Partial<RunOptions>,
    scenarios: LoadedScenario[],
  ): Promise<PlannedLeg> => {
    const legOptions = { ...options, native: undefined, gateway: undefined, ...own };
    const context = await createContext(legOptions, signal);
    const belongs = (testCase: Case): boolean => BELONGS[mode](testCase) && !(isCustom && testCase.lockstepOnly);
    const plans = scenarios
      .map((scenario) => planScenario({ ...scenario, cases: scenario.cases.filter(belongs) }, context))
      .filter(isUsed);
    return { id: legId({ engines: context.engines, mode }), mode, context, flags: repeatFlags(legOptions), plans };
  };

  const scenarios = [
    ...(await loadScenarios(config.scenarios ?? [])),
    ...(await loadTraces(config.traces ?? shippedTraces())),
  ];
  refuseRepeatedNames(scenarios, 'A scenario and a trace');
  const legs: PlannedLeg[] = [];
  const used = new Map<string, LoadedScenario>();
  for (const { scenarios: own, ...pair } of config.matrix) {
    // The mode is a setting of Lockstep's own adapter.
    if (pair.private && isCustom) continue;
    const chosen = own ? await loadScenarios(own) : scenarios;
    for (const scenario of chosen) used.set(scenario.name, scenario);
    legs.push(await plan(pair.private ? 'private' : 'adapter', pair, chosen));
  }
  refuseEmptyOrRepeated(legs);

  if (config.baselines) {
    for (const native of new Set(config.matrix.flatMap(({ native, gateway }) => [native, gateway ?? native]))) {
      const leg = await plan('baseline', { native, baseline: true, adapter: undefined }, [...used.values()]);
      if (leg.plans.length > 0 && !legs.some(({ id }) => id === leg.id)) legs.push(leg);
    }
  }
  if (config.selfcheck) {
    const own = { native: config.matrix[0]?.native, adapter: undefined };
    legs.push(await plan('selfcheck', own, [await selfcheckScenario()]));
  }
  return legs;
}

function refuseEmptyOrRepeated(legs: PlannedLeg[]): void {
  if (legs.length === 0)
    throw new CannotRun('The matrix has only private entries, which --adapter leaves out. Add another.');
  for (const [index, { id, plans }] of legs.entries()) {
    if (legs.findIndex((leg) => leg.id === id) < index)
      throw new CannotRun(`The matrix holds ${id} twice. Remove one.`);
    if (plans.every(({ cases }) => cases.length === 0)) {
      throw new CannotRun(`No case can run on ${id}. Remove it from the matrix, or give it other scenarios.`);
    }
  }
}

/** What the receipts of these legs must be about. */
export async function describeRelease(legs: PlannedLeg[], { allowFlaky, knownFailures }: GateConfig): Promise<Release> {
  return {
    adapter: identifyAdapter(legs[0]?.context.adapter as Adapter),
    // A scenario's own digest leaves out its helpers, the requests that it plays, and the code that judges it.
    suiteSha256: await packageDigest('dist/harness', 'dist/scenarios', 'traces'),
    allowFlaky,
    knownFailures,
    legs: legs.map(({ id, mode, context, plans }) => ({
      id,
      mode,
      engines: identifyEngines(context.engines),
      scenarios: plans.map(({ scenario, cases, notApplicable }) => ({
        name: scenario.name,
        sha256: scenario.sha256,
        cases: cases.map(({ name }) => name),
        notApplicable: notApplicable.map(({ name }) => name),
      })),
    })),
  };
}
