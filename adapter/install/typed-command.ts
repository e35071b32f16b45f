import { shellWord } from '../base/shell-word.js';
import { defaultConfigFile } from '../config/default-paths.js';

/** A `gateway` command as the user must type it to work on this config. */
export function typedCommand(command: string, config: string): string {
  return `gateway ${command}${config === defaultConfigFile() ? '' : ` --config ${shellWord(config)}`}`;
}
