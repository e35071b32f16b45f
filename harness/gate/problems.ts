import type { Release } from '../evidence/gate-schema.js';
import type { Receipt } from '../evidence/receipt-schema.js';

type Leg = Release['legs'][number];

const ROLES = ['native', 'gateway'] as const;

/** Why a release cannot pass, whatever its cases show. */
export function releaseProblems({ legs }: Release): string[] {
  const unverified = legs
    .flatMap(({ engines }) => ROLES.map((role) => engines[role]))
    .filter(({ identity }) => identity === 'unverified')
    .map(
      ({ version, sha256 }) =>
        `The engine ${version} (${short(sha256)}) is unverified. Name a published build by its version.`,
    );

  const titles = (list: 'cases' | 'notApplicable'): string[] =>
    legs
      .filter(({ mode }) => mode !== 'baseline')
      .flatMap(({ scenarios }) =>
        scenarios.flatMap((scenario) => scenario[list].map((name) => `${scenario.name} › ${name}`)),
      );
  const run = new Set(titles('cases'));
  const skipped = titles('notApplicable')
    .filter((title) => !run.has(title))
    .map(
      (title) =>
        `${title} is skipped on every engine pair. Add a pair that can run it, or install what it needs: "harness run" says why it is skipped.`,
    );
  return [...new Set([...unverified, ...skipped])];
}

/** How a receipt is about something else than the thing being released. Each cause continues the receipt's name. */
export function receiptProblems(
  receipt: Receipt,
  { release, leg, scenario }: { release: Release; leg: Leg; scenario: Leg['scenarios'][number] },
): string[] {
  // The selfcheck judges the harness, and always does so with Lockstep's own adapter.
  const isAboutAdapter = leg.mode !== 'baseline' && (leg.mode !== 'selfcheck' || release.adapter.name === 'lockstep');
  const digests = [
    ...(isAboutAdapter ? [['adapter', receipt.adapter?.sha256, release.adapter.sha256]] : []),
    ...ROLES.map((role) => [`${role} engine`, receipt.engines?.[role].sha256, leg.engines[role].sha256]),
    ['scenario', receipt.scenarioSha256, scenario.sha256],
  ];
  const mode = leg.mode === 'selfcheck' ? 'adapter' : leg.mode;
  return [
    ...digests
      .filter(([, found, wanted]) => found !== wanted)
      .map(([what, found, wanted]) => `has the ${what} digest ${short(found)}, but the release has ${short(wanted)}`),
    ...(receipt.mode === mode ? [] : [`was run in ${receipt.mode} mode, not in ${mode} mode`]),
  ];
}

const short = (digest: string | undefined): string => digest?.slice(0, 12) ?? 'none';
