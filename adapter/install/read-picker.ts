import type { ConfigReadResponse, Model, ModelListResponse } from '#protocol/v2';
import type { Config } from '../config/config-schema.js';
import { asClientOf } from '../engines/engine-client.js';
import { StdioEngine } from '../engines/stdio-engine.js';
import { overflowWarning } from '../models/picker.js';
import { prepareCatalog } from '../models/prepare-catalog.js';
import { shimCommand } from './gateway-script.js';
import type { Target } from './target.js';

export interface Picker {
  /** Hidden ones included. */
  models: Model[];
  /** The model of a new chat. */
  default: string | undefined;
  warnings: string[];
}

/** The picker comes from a real adapter, so it is what a client would get. */
export async function readPicker(config: Config, target: Target): Promise<Picker> {
  // An adapter would go on without the gateway's models. Here a fault in them is the news.
  const { entries, warnings } = await prepareCatalog(config, target);
  return asClientOf(await StdioEngine.start(shimCommand(target, ['app-server'])), async (call) => {
    const { data: models } = await call<ModelListResponse>('model/list', { includeHidden: true });
    const { model } = (await call<ConfigReadResponse>('config/read', {})).config;
    const overflow = overflowWarning(models, entries);
    return {
      models,
      default: model ?? models.find(({ isDefault }) => isDefault)?.id,
      warnings: overflow ? [...warnings, overflow] : [...warnings],
    };
  });
}
