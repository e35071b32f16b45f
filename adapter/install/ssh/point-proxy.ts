import { setTimeout as delay } from 'node:timers/promises';
import { UserError } from '../../base/errors.js';
import { configFileAt } from '../../config/default-paths.js';
import { parseArguments } from '../../engines/codex-arguments.js';
import { socketState } from '../../wire/socket-owner.js';
import { controlSocket } from './control-socket.js';

const START_TIMEOUT_MS = 10_000;
const POLL_MS = 25;

/** Points `app-server proxy` at our listener, once that is up. The arguments of any other command stay as they are. */
export async function pointProxy(args: string[], config: string | undefined): Promise<string[]> {
  const names = parseArguments(args).map(({ name }) => name);
  const isProxy = names.filter((name) => !name.startsWith('-')).join(' ') === 'app-server proxy';
  if (!isProxy || names.some((name) => ['--sock', '--help', '-h'].includes(name))) return args;

  // The app starts the listener in the background, and does not wait for it.
  const socket = controlSocket(configFileAt(config));
  // Looks are counted, since the clock also runs while the machine sleeps.
  for (let looks = START_TIMEOUT_MS / POLL_MS; looks > 0; looks--, await delay(POLL_MS)) {
    if ((await socketState(socket)) === 'live') return [...args, '--sock', socket];
  }
  throw new UserError('No listener is running. Start one with: codex app-server --listen unix://');
}
