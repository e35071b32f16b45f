import type { Row } from '../../responses/catalog-row.js';

// A mode that is not listed here is newer than this release, and is taken to be the strictest.
const REVIEW_MODES: unknown[] = ['disabled', 'adaptive', 'synchronous'];

/** The review fields of a model that OpenAI has not rated: whatever any native model needs, it needs. */
export function strictestReview(native: readonly Row[]): Partial<Row> {
  const messages = native.toSorted((a, b) => a.priority - b.priority).map((row) => row.model_messages);
  return {
    node_repl_auto_review_required: true,
    requires_sandboxed_review: native.some((row) => row.requires_sandboxed_review) || undefined,
    guardian: strictestGuardian(native.map((row) => row.guardian).filter((policy) => policy != null)),
    model_messages: {
      confirmation_policies: messages.find((texts) => texts?.confirmation_policies)?.confirmation_policies,
      guardian_v2: messages.find((texts) => texts?.guardian_v2)?.guardian_v2,
    },
  };
}

export function needsNodeReplReview(row: Row): boolean {
  return row.node_repl_auto_review_required === true || isReviewed(row.guardian?.computer_use);
}

function strictestGuardian(policies: Record<string, unknown>[]): Row['guardian'] {
  if (policies.length === 0) return undefined;
  const strictest: Record<string, unknown> = {};
  for (const [scope, mode] of policies.flatMap((policy) => Object.entries(policy))) {
    if (strictness(mode) > strictness(strictest[scope])) strictest[scope] = mode;
  }
  // Once a row has a policy, this scope decides whether node_repl is reviewed.
  return isReviewed(strictest.computer_use) ? strictest : { ...strictest, computer_use: 'synchronous' };
}

function isReviewed(mode: unknown): boolean {
  return strictness(mode) > 0;
}

function strictness(mode: unknown): number {
  if (mode == null) return -1;
  return REVIEW_MODES.includes(mode) ? REVIEW_MODES.indexOf(mode) : REVIEW_MODES.length;
}
