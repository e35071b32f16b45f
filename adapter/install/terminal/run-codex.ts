import { hasOption, readCommand } from '../../command-line/read-command.js';
import { runCommand } from '../../command-line/run-command.js';
import { loadConfig } from '../../config/load-config.js';
import type { Exit } from '../../engines/exit.js';
import { runUnchanged } from '../../engines/run-unchanged.js';
import type { Target } from '../target.js';
import { allowSignedOut } from './allow-signed-out.js';
import { openTerminal } from './open-terminal.js';

/** `gateway codex`. Unlike a wrapper, it gives the client an adapter whatever its model, so the picker has the aliases. */
export async function runCodex(target: Target, args: string[]): Promise<Exit> {
  const command = readCommand(args);
  if (command?.door !== 'exec') return openTerminal(target, args);

  const config = await loadConfig(target.config);
  if (!hasOption(command.parsed, '-m', '--model')) await allowSignedOut(target, config);
  const { engine } = target;
  return runCommand(command, { codex: engine, config: target.config, args }, (args) => runUnchanged({ engine, args }));
}
