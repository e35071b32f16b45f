import { hasOption } from '../../engines/codex-arguments.js';
import { type Exit, runUnchanged } from '../../engines/engine-command.js';
import type { Target } from '../../install/target.js';
import { loadConfig } from '../../models/load-config.js';
import { allowSignedOut, openTerminal } from './open-terminal.js';
import { readCommand } from './read-command.js';
import { runCommand } from './run-command.js';

/** `gateway codex`. Unlike a wrapper, it gives the client an adapter whatever its model, so the picker has the aliases. */
export async function runCodex(target: Target, args: string[]): Promise<Exit> {
  const command = readCommand(args);
  if (command?.door !== 'exec') return openTerminal(target, args);

  const config = await loadConfig(target.config);
  if (!hasOption(command.parsed, '-m', '--model')) await allowSignedOut(target, config);
  const { engine } = target;
  return runCommand(command, { codex: engine, config: target.config, args }, (args) => runUnchanged({ engine, args }));
}
