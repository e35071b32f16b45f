import { configFileAt } from '../../config/default-paths.js';
import { configText, isOpenAiName, letters } from '../../config/model-names.js';
import { codexHome } from '../../engines/engine-paths.js';
import { Notices } from '../../host/notices.js';
import { State } from '../../host/state.js';
import { readLayers } from './command-settings.js';
import type { CodexCommand } from './read-command.js';

/**
 * Whether a command is native beyond doubt: it opens no saved chat, and every model in sight is one of OpenAI's that the
 * gateway config does not mention. Most commands are, and so start without the time that it takes to load the config.
 */
export async function isPlainlyNative({ action, parsed }: CodexCommand, config: string | undefined): Promise<boolean> {
  if (action === 'resume' || action === 'fork') return false;
  const configFile = configFileAt(config);
  const text = letters(configText(configFile).toLowerCase());
  // Then only the loaded config says where the saved default is.
  if (text.includes('statedirectory')) return false;

  const state = new State({ configFile, lastConfig: undefined, notices: new Notices() });
  const { project, ...layers } = await readLayers(parsed, codexHome());
  if (layers.flags.model === undefined && state.defaults.read().length > 0) return false;

  return [...Object.values(layers), ...project]
    .flatMap(({ model, review_model }) => [model ?? [], review_model ?? []].flat())
    .every((model) => isOpenAiName(model) && !text.includes(letters(model)) && !state.wasServed(model));
}
