import { UserError } from '../../base/errors.js';
import { hasOption } from '../../engines/codex-arguments.js';
import type { Exit } from '../../engines/engine-command.js';
import { behindLauncher } from '../../engines/engine-paths.js';
import { Host, type ShimOptions } from '../../host/host.js';
import { RpcError } from '../../wire/rpc-error.js';
import { placeCommand } from './place-command.js';
import type { CodexCommand } from './read-command.js';

/** Runs a command that may ask a model: on the gateway if it is meant for an alias, and otherwise by `runNative`. */
export async function runCommand(
  command: CodexCommand,
  options: ShimOptions,
  runNative: (args: string[]) => Promise<Exit>,
): Promise<Exit> {
  const host = new Host({ ...options, codex: behindLauncher(options.codex) });
  const placement = await placeCommand(command, host).catch((error: unknown) => error as Error);
  const isNative = !(placement instanceof Error) && placement.gateway === undefined;
  if (!isNative && (await isCommand(command.unknownWord, host))) return runNative(options.args);
  if (placement instanceof Error) throw placement instanceof RpcError ? new UserError(placement.message) : placement;

  const { gateway, chatId } = placement;
  if (!gateway) return runNative(withChat(command, chatId));
  if (command.door === 'debug' || hasOption(command.parsed, '--cloud')) {
    const what = command.door === 'debug' ? '`debug app-server`' : '--cloud';
    throw new UserError(`${what} would ask OpenAI for ${gateway.model}. Use \`exec\` without it, or a native model.`);
  }
  if (command.door === 'exec') {
    return (await import('./exec-on-alias.js')).execOnAlias(withChat(command, chatId), gateway, host);
  }
  const { openTerminal } = await import('./open-terminal.js');
  // The adapter shows a chat that changed kind under the id that it had before.
  const shownId = host.state.moved.read().find(([, id]) => id === chatId)?.[0] ?? chatId;
  return openTerminal({ ...(await host.source()), config: host.configFile }, withChat(command, shownId));
}

/** The arguments with the chat named by its id, so that Codex opens the very chat that was judged. */
function withChat({ parsed, action, chat }: CodexCommand, id: string | undefined): string[] {
  const start = parsed.findIndex(({ name }) => name === action);
  const named = parsed.findIndex(
    ({ name, value, words }, index) =>
      index > start && chat === (name === '--thread' ? value : name === '--' ? words[1] : name),
  );
  return parsed.flatMap(({ name, words }, index) => {
    if (id === undefined || index !== named) return words;
    return name.startsWith('--') ? [name, id, ...words.slice(2)] : [id];
  });
}

/** Releases add commands, and hide some. Only Codex can tell one of those from a prompt of one word. */
async function isCommand(word: string | undefined, host: Host): Promise<boolean> {
  if (word === undefined || !/^[a-z][a-z\d-]*$/.test(word)) return false;
  const { askEngine } = await import('../../engines/ask-engine.js');
  return askEngine((await host.source()).engine, ['help', word], host.stateDirectory).then(
    () => true,
    () => false,
  );
}
