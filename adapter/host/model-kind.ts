import { errorMessage } from '../base/errors.js';
import { findAlias, listAliases } from '../config/aliases.js';
import { writtenAliases } from '../config/model-names.js';
import { type NamedAlias, nearestAlias } from '../config/nearest-alias.js';
import { refusal } from '../wire/rpc-error.js';
import type { Host } from './host.js';

/** Whether a model, and a chat on it, runs on the native engine or on an executor. */
export type Kind = 'native' | 'gateway';

/** An alias that cannot be served now is refused, so that it never goes to OpenAI. */
export async function kindOfModel(model: string, host: Host): Promise<Kind> {
  const fault = await host.config().then(() => undefined, errorMessage);
  const isListed = host.lastConfig !== undefined && findAlias(host.lastConfig, model) !== undefined;
  const isWritten = fault !== undefined && writtenAliases(host.configFile).includes(model);
  if (!isListed && !isWritten && !host.state.wasServed(model)) return 'native';
  if (await isNativeSlug(model, host)) return 'native';
  if (isListed && fault === undefined) return 'gateway';

  const cause = fault ?? `It is no longer in ${host.configFile}. Add it again, or pick another model.`;
  throw refusal('modelUnavailable', `The model ${model} is unavailable. ${cause}`);
}

/** For a caller that only needs to keep an alias away from the native engine. */
export function isAlias(model: string, host: Host): Promise<boolean> {
  return kindOfModel(model, host).then(
    (kind) => kind === 'gateway',
    () => true,
  );
}

/** Any name but an alias goes to OpenAI, and with it a prompt that may have been meant for a local model. */
export async function refuseMistypedAlias(model: string, host: Host): Promise<void> {
  const meant = nearestAlias(model, knownAliases(host));
  if (meant === undefined || (await isNativeSlug(model, host))) return;
  throw refusal(
    'modelUnavailable',
    `"${model}" is not an alias. The nearest is "${meant}", and \`gateway models\` shows them all.`,
  );
}

/** Refuses a model of this `kind` for a chat that is of the other, and has a history. */
export async function refuseChangeOfKind(model: string, kind: Kind, host: Host): Promise<never> {
  if (kind === 'native') await refuseMistypedAlias(model, host);
  throw refusal(
    'providerChange',
    kind === 'gateway'
      ? `This chat runs on native models and cannot switch to ${model}. Fork it onto ${model}, or start a new chat.`
      : `This chat runs on gateway models and cannot switch to ${model}. Pick a gateway model, or start a new chat.`,
  );
}

/** False for a name that is neither an alias nor like one, by the config as it was last read. It starts no engine. */
export function mayMeanAlias(model: string, host: Host): boolean {
  return host.state.wasServed(model) || nearestAlias(model, knownAliases(host)) !== undefined;
}

function knownAliases(host: Host): NamedAlias[] {
  return host.lastConfig ? listAliases(host.lastConfig) : writtenAliases(host.configFile).map((alias) => ({ alias }));
}

async function isNativeSlug(model: string, host: Host): Promise<boolean> {
  const { nativeRows } = await import('../models/native/native-rows.js');
  const rows = await nativeRows(await host.source(), host.stateDirectory).catch(() => []);
  return rows.some(({ slug }) => slug === model);
}
