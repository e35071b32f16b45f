import { fileURLToPath } from 'node:url';
import { shellWord } from '../base/shell-word.js';
import { defaultConfigFile } from '../config/default-paths.js';
import type { EngineCommand } from '../engines/engine-command.js';
import type { NativeSource } from '../models/native/native-rows.js';

/** The `gateway` command of this installation, for Node to run. */
export const GATEWAY_SCRIPT = fileURLToPath(new URL('../cli/main.js', import.meta.url));

/** What a command works on: a gateway config, an engine's binary and a Codex home, all by absolute path. */
export interface Target extends NativeSource {
  config: string;
}

/** The adapter as an engine for a command of ours to start. Its log stays off the user's screen. */
export function shimCommand({ config, engine }: Target, args: string[], flags: string[] = []): EngineCommand {
  const words = [GATEWAY_SCRIPT, 'codex-shim', ...flags, '--config', config, '--codex', engine, '--', ...args];
  return { engine: process.execPath, args: words, quiet: true };
}

/** A `gateway` command as the user must type it to work on this config. */
export function typedCommand(command: string, config: string): string {
  return `gateway ${command}${config === defaultConfigFile() ? '' : ` --config ${shellWord(config)}`}`;
}
