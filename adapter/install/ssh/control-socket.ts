import { setTimeout as delay } from 'node:timers/promises';
import { scopeName } from '../../base/digest.js';
import { UserError } from '../../base/errors.js';
import { resolvePath } from '../../base/resolve-path.js';
import { configFileAt } from '../../config/default-paths.js';
import { commandWords, hasOption, parseArguments } from '../../engines/codex-arguments.js';
import { codexHome } from '../../engines/engine-paths.js';
import { socketState } from '../../wire/socket-owner.js';

const START_TIMEOUT_MS = 10_000;
const POLL_MS = 25;

/** The SSH listener's socket, in a control home of its own for each pair of gateway config and Codex home. */
export function controlSocket(configFile: string): string {
  return resolvePath(`~/.local/state/gw-ssh/${scopeName(configFile, codexHome())}/control.sock`);
}

/** The desktop app puts this folder first on the PATH of its SSH commands. */
export const sshCommand = (): string => resolvePath('~/.local/bin/codex');

/** Points `app-server proxy` at our listener, once that is up. The arguments of any other command stay as they are. */
export async function pointProxy(args: string[], config: string | undefined): Promise<string[]> {
  const parsed = parseArguments(args);
  if (commandWords(parsed) !== 'app-server proxy' || hasOption(parsed, '--sock', '--help', '-h')) return args;

  // The app starts the listener in the background, and does not wait for it.
  const socket = controlSocket(configFileAt(config));
  // Looks are counted, since the clock also runs while the machine sleeps.
  for (let looks = START_TIMEOUT_MS / POLL_MS; looks > 0; looks--, await delay(POLL_MS)) {
    if ((await socketState(socket)) === 'live') return [...args, '--sock', socket];
  }
  throw new UserError('No listener is running. Start one with: codex app-server --listen unix://');
}
