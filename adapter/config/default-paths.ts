import { resolvePath } from '../base/resolve-path.js';

// XDG variables are not consulted: an app started from the Dock lacks them, and would see other files than the shell.

export const DEFAULT_STATE_DIRECTORY = '~/.local/state/lockstep';

export function defaultConfigFile(): string {
  return resolvePath('~/.config/lockstep/config.json');
}

/** The config that `--config` names, else the default one. */
export function configFileAt(typed: string | undefined): string {
  return typed === undefined ? defaultConfigFile() : resolvePath(typed);
}

export function defaultStateDirectory(): string {
  return resolvePath(DEFAULT_STATE_DIRECTORY);
}
