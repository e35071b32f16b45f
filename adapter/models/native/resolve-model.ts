import { UserError } from '../../base/errors.js';
import { type Alias, findAlias, listAliases } from '../../config/aliases.js';
import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import { typeOf } from '../../providers/provider-types.js';
import { REVIEWER_SLUG, type Row } from '../../responses/catalog-row.js';
import { nativeRows, type NativeSource } from './native-rows.js';

const NO_REVIEWER =
  'Lockstep has no model to review this action. Set "reviewer" to an alias in the gateway config, ' +
  'add a provider of type "codex", or approve actions yourself.';

type Resolution =
  | ({ kind: 'route' } & Alias)
  /** A review that nobody can do. `answer` is the text of the reply: a denial that says why. */
  | { kind: 'denied'; answer: string }
  | { kind: 'unknown'; message: string };

/** `resolveModel` against the native catalog as it is now, which a request for an alias does not wait for. */
export async function routeModel(config: Config, name: string, source: NativeSource): Promise<Resolution> {
  return resolveModel(config, name, findAlias(config, name) ? [] : await nativeRows(source, config.stateDirectory));
}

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
  return config.providers.find((provider) => typeOf(provider).servesNative);
}

function onSubscription(config: Config, slug: string): Alias | undefined {
  const provider = subscription(config);
  return provider && { alias: slug, provider, model: { upstream: slug } };
}

/** An alias with a native model's name would send the user's native chats to another provider. */
export function refuseNativeAliases(config: Config, native: readonly { slug: string }[]): void {
  const clashes = native.flatMap(({ slug }) => findAlias(config, slug) ?? []);
  const [first] = clashes;
  if (!first) return;
  throw new UserError(
    `The gateway config gives the name of a native model to an alias: ${clashes.map(({ alias }) => alias).join(', ')}. ` +
      `Rename it, for example to "${first.provider.id}/${first.alias}".`,
  );
}
