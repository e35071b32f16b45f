import type { Model } from '#protocol/v2';
import type { Row } from '../../responses/catalog-row.js';

/** An alias's row as an engine would give it in `model/list`, so that listing models starts no executor. */
export function pickerEntry(row: Row): Model {
  return {
    id: row.slug,
    model: row.slug,
    upgrade: null,
    upgradeInfo: null,
    availabilityNux: null,
    displayName: row.display_name,
    description: row.description ?? '',
    modelSpecialty: row.model_specialty ?? null,
    hidden: false,
    supportedReasoningEfforts: row.supported_reasoning_levels.map(({ effort, description }) => ({
      reasoningEffort: effort,
      description,
    })),
    defaultReasoningEffort: row.default_reasoning_level ?? 'none',
    inputModalities: (row.input_modalities ?? ['text', 'image']) as Model['inputModalities'],
    supportsPersonality: false,
    multiAgentVersion: (row.multi_agent_version ?? null) as Model['multiAgentVersion'],
    additionalSpeedTiers: row.additional_speed_tiers ?? [],
    serviceTiers: row.service_tiers ?? [],
    defaultServiceTier: row.default_service_tier ?? null,
    availableAccessPrograms: null,
    isDefault: false,
  };
}
