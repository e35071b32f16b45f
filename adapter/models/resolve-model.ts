import { type Alias, findAlias, listAliases } from '../config/aliases.js';
import type { Config } from '../config/config-schema.js';
import type { Provider } from '../config/provider-schema.js';
import type { Row } from './rows/row.js';

/** The model that the engine asks to review an action. Without its row, a chat's model reviews itself. */
export const REVIEWER_SLUG = 'codex-auto-review';

const NO_REVIEWER =
  'Lockstep has no model to review this action. Set "reviewer" to an alias in the gateway config, ' +
  'add a provider of type "codex", or approve actions yourself.';

export type Resolution =
  | ({ kind: 'route' } & Alias)
  /** A review that nobody can do. `answer` is the text of the reply: a denial that says why. */
  | { kind: 'denied'; answer: string }
  | { kind: 'unknown'; message: string };

/** Who serves the model that a request names. Nothing ever stands in for a model that the user did not set up. */
export function resolveModel(config: Config, name: string, native: readonly Row[]): Resolution {
  const isReview = name === REVIEWER_SLUG;
  const isNative = native.some((row) => row.slug === name || row.auto_review_model_override === name);
  const route = isReview
    ? reviewer(config)
    : (findAlias(config, name) ?? (isNative ? onSubscription(config, name) : undefined));
  if (route) return { kind: 'route', ...route };
  if (isReview) return { kind: 'denied', answer: JSON.stringify({ outcome: 'deny', rationale: NO_REVIEWER }) };

  const known = listAliases(config).map(({ alias }) => alias);
  const message = isNative
    ? `"${name}" is a native model, and a gateway chat cannot use the native login. ` +
      'Add a provider of type "codex" to the gateway config, or use an alias.'
    : `The model "${name}" is not in the gateway config. Add it, or pick one of: ${known.join(', ') || '(none)'}.`;
  return { kind: 'unknown', message };
}

/** A named reviewer that has gone, as a remote one can, is not replaced: reviews would go where the user did not choose. */
export function reviewer(config: Config): Alias | undefined {
  return config.reviewer === undefined ? onSubscription(config, REVIEWER_SLUG) : findAlias(config, config.reviewer);
}

/** The provider that serves native models to gateway chats. */
export function subscription(config: Config): Provider | undefined {
  return config.providers.find(({ type }) => type === 'codex');
}

function onSubscription(config: Config, slug: string): Alias | undefined {
  const provider = subscription(config);
  return provider && { alias: slug, provider, model: { upstream: slug } };
}
