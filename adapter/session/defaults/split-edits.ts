import type { ConfigEdit } from '#protocol/v2';
import type { SavedDefault } from '../../host/state.js';
import { refusal } from '../../wire/rpc-error.js';

const [MODEL, EFFORT] = ['model', 'model_reasoning_effort'];
const MODEL_KEY = /(^|[._])model"?$/;

export type AliasChoice = Pick<SavedDefault, 'model' | 'effort'>;

export interface SplitEdits {
  /** For `config.toml`. */
  kept: ConfigEdit[];
  /** Null when a native default takes over. Absent when the default is left alone. */
  choice?: AliasChoice | null;
}

/** Parts the edits that belong in `config.toml` from those that choose an alias, or its effort, as the default. */
export function splitEdits(edits: ConfigEdit[], aliases: ReadonlySet<unknown>, saved?: AliasChoice): SplitEdits {
  const choice = chosenAlias(edits, aliases, saved);
  const kept = choice ? edits.filter(({ keyPath }) => keyPath !== MODEL && keyPath !== EFFORT) : edits;
  const stray = modelsIn(kept).find((model) => aliases.has(model));
  if (stray === undefined) return { kept, choice };
  throw refusal(
    'modelUnavailable',
    `${stray} cannot be saved in config.toml, where Codex would ask OpenAI for it. Only "model" can be an alias.`,
  );
}

/** Every model that these edits name, under keys such as `model` and `review_model`, at any depth. */
export function modelsIn(edits: readonly ConfigEdit[]): string[] {
  return edits.flatMap(({ keyPath, value }) => modelsUnder(keyPath, value));
}

function chosenAlias(edits: ConfigEdit[], aliases: ReadonlySet<unknown>, saved?: AliasChoice): SplitEdits['choice'] {
  const [model, effort] = [MODEL, EFFORT].map((key) => edits.findLast(({ keyPath }) => keyPath === key));
  if (model && !aliases.has(model.value)) return null;
  const name = model ? (model.value as string) : effort && saved?.model;
  const level = effort ? effort.value : saved?.effort;
  return name === undefined ? undefined : { model: name, effort: typeof level === 'string' ? level : null };
}

function modelsUnder(key: string, value: unknown): string[] {
  if (typeof value === 'string') return MODEL_KEY.test(key) ? [value] : [];
  return Object.entries(value ?? {}).flatMap(([name, inner]) => modelsUnder(name, inner));
}
