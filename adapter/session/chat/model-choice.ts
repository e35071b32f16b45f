import type { CollaborationMode } from '#protocol';
import type { ThreadStartParams } from '#protocol/v2';
import { isObject } from '../../base/json.js';
import { PROVIDER_ID } from '../../host/executor-command.js';

/** The places where a request can name a model and an effort. */
export interface ModelParams extends Pick<ThreadStartParams, 'model' | 'modelProvider' | 'config'> {
  collaborationMode?: CollaborationMode | null;
}

type ChatConfig = NonNullable<ThreadStartParams['config']>;

const MODEL_KEYS = ['model', 'model_provider', 'model_reasoning_effort'];
const MEMORY_TABLES = new Set(['features', 'memories']);
const MEMORY_SWITCHES = new Set(['features.memories', 'features.memory_tool', 'memories.generate_memories']);

/** The model that the engine would take from this request. */
export function requestedModel({ collaborationMode, model, config }: ModelParams): string | undefined {
  return [collaborationMode?.settings?.model, model, config?.model].find((name) => typeof name === 'string');
}

/** Any of these on a resume makes the engine forget the chat's model, provider and effort, all three. */
export function overridesModel({ model, modelProvider, config }: ModelParams): boolean {
  return model != null || modelProvider != null || MODEL_KEYS.some((key) => config?.[key] !== undefined);
}

/** The members that put a start, resume or fork on a gateway model. `effort` yields to the caller's own. */
export function onGateway(params: ModelParams, model: string, effort?: string | null): ModelParams {
  const stated = params.config?.model_reasoning_effort ?? effort;
  const config = {
    ...withoutMemories(withoutModel(params).config),
    ...(stated != null && { model_reasoning_effort: stated }),
  };
  return { model, modelProvider: PROVIDER_ID, config };
}

export function withoutModel<Params extends ModelParams>({ model, modelProvider, ...params }: Params): ModelParams {
  const kept = Object.entries(params.config ?? {}).filter(([key]) => !MODEL_KEYS.includes(key));
  return { ...params, config: Object.fromEntries(kept) };
}

/**
 * A chat's own config wins over the executor's flags. With memories on, each engine would send the chats of the other
 * to its own provider.
 */
export function withoutMemories(config: ChatConfig | null | undefined): ChatConfig {
  // A whole table would replace the one that the flags made, so its keys are sent one by one.
  const entries = Object.entries(config ?? {}).flatMap(([key, value]) =>
    MEMORY_TABLES.has(key) && isObject(value)
      ? Object.entries(value).map(([name, inner]) => [`${key}.${name}`, inner] as const)
      : [[key, value] as const],
  );
  return Object.fromEntries(entries.filter(([key]) => !MEMORY_SWITCHES.has(key)));
}
