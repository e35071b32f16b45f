import { type Argument, parseArguments } from '../../engines/codex-arguments.js';
import { describeExit, type Exit, runUnchanged } from '../../engines/engine-command.js';
import { ListeningEngine } from '../../engines/listening-engine.js';
import { shimCommand } from '../../install/gateway-script.js';
import type { Target } from '../../install/target.js';
import { typedCommand } from '../../install/typed-command.js';
import { loadConfig } from '../../models/load-config.js';
import { allowSignedOut } from './allow-signed-out.js';

/** The client does not pass these on to an engine that it did not start. */
const ENGINE_OPTIONS = new Set(['-c', '--config', '--enable', '--disable']);
/** These ask no model. Any other command gets `--remote`, and so uses the adapter or is refused by Codex. */
const PLAIN_COMMANDS = new Set('login logout mcp plugin features doctor completion update sandbox help'.split(' '));
/** With `--remote`, the user has chosen the server. */
const PLAIN_OPTIONS = new Set(['-h', '--help', '-V', '--version', '--remote']);
/** These do one thing and end. Any other opens the client's screen. */
const SCREENLESS_COMMANDS = new Set(['queue', 'archive', 'unarchive', 'delete']);

/** Runs Codex's terminal client against an adapter of its own, which ends with it. */
export async function openTerminal(target: Target, args: string[]): Promise<Exit> {
  const { engine } = target;
  const parsed = parseArguments(args);
  if (asksNoModel(parsed)) return runUnchanged({ engine, args });

  const config = await loadConfig(target.config);
  const flags = (await allowSignedOut(target, config)) ? ['--signed-out'] : [];
  const settings = parsed.flatMap(({ name, words }) => (ENGINE_OPTIONS.has(name) ? words : []));
  const adapter = await ListeningEngine.start(shimCommand(target, [...settings, 'app-server'], flags));

  const remote = ['--remote', `unix://${adapter.socket}`, ...folderOption(parsed)];
  const exit = await runUnchanged({ engine, args: [...remote, ...args] });
  const ending = await adapter.stop();
  if (exit.code !== 0 && ending.code !== 0 && ending.signal !== 'SIGTERM')
    console.error(`gateway: The adapter ${describeExit(ending)}.\n${adapter.stderrTail}`);
  // The client's last words are how to reconnect to the socket, which has just gone.
  if (exit.code === 0 && !SCREENLESS_COMMANDS.has(commandIn(parsed)))
    console.error(`The adapter has ended too. To continue a chat, run: ${typedCommand('codex', target.config)} resume`);
  return exit;
}

function asksNoModel(parsed: Argument[]): boolean {
  return PLAIN_COMMANDS.has(commandIn(parsed)) || parsed.some(({ name }) => PLAIN_OPTIONS.has(name));
}

/** Told of no folder, the client never asks whether to trust it, and `resume --last` takes a chat of any project. */
function folderOption(parsed: Argument[]): string[] {
  const isNamed = parsed.some(({ name }) => name === '-C' || name === '--cd');
  // `queue` refuses `--cd` beside `--remote`.
  return isNamed || commandIn(parsed) === 'queue' ? [] : ['--cd', process.cwd()];
}

/** The first bare word, which may also be a prompt. After `--` it always is one. */
function commandIn(parsed: Argument[]): string {
  return parsed.find(({ name }) => name === '--' || !name.startsWith('-'))?.name ?? '';
}
