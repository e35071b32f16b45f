import { rememberLast } from '../../base/remember-last.js';
import { findAlias, isAliasName } from '../../config/aliases.js';
import type { Config } from '../../config/config-schema.js';
import { type Model, modelSchema, type Provider } from '../../config/provider-schema.js';
import type { Row } from '../../responses/catalog-row.js';
import { remoteListing } from './provider-listing.js';

const lastConfig = rememberLast<Config>();

/**
 * Adds the models of other Lockstep gateways to their providers, as if the user had typed them in.
 * What the user did type comes first: a remote model never takes an alias that the config has.
 */
export async function withRemoteModels(config: Config): Promise<Config> {
  const listings = await Promise.all(
    config.providers.map(async (provider) =>
      provider.remoteModels ? (await remoteListing(provider, config.stateDirectory)).models : undefined,
    ),
  );
  return lastConfig([config, ...listings], () => {
    const providers = [...config.providers];
    for (const [index, provider] of config.providers.entries()) {
      providers[index] = withRows(provider, listings[index] ?? [], providers);
    }
    return Promise.resolve({ ...config, providers });
  });
}

function withRows(provider: Provider, rows: Row[], providers: Provider[]): Provider {
  const offered = rows.filter(({ visibility }) => visibility === 'list');
  const remote = new Map(offered.flatMap((row) => toModel(row) ?? []).map((model) => [model.upstream, model]));
  const typed = Object.entries(provider.models).map(([alias, model]) => {
    const { displayName, ...stated } = remote.get(model.upstream) ?? {};
    return [alias, { ...stated, ...(alias === model.upstream && { displayName }), ...model }] as const;
  });
  const added = [...remote].filter(([alias]) => isAliasName(alias) && !findAlias({ providers }, alias));
  return { ...provider, models: Object.fromEntries([...typed, ...added]) };
}

function toModel(row: Row): Model | undefined {
  return modelSchema.safeParse({
    upstream: row.slug,
    displayName: row.display_name,
    description: row.description ?? undefined,
    contextWindow: row.context_window ?? undefined,
    autoCompactTokenLimit: row.auto_compact_token_limit ?? undefined,
    reasoningEfforts: row.supported_reasoning_levels.map(({ effort }) => effort),
    inputModalities: row.input_modalities?.filter((modality) => modality === 'text' || modality === 'image'),
    toolMode: row.tool_mode ?? undefined,
    multiAgentVersion: row.multi_agent_version ?? undefined,
  }).data;
}
