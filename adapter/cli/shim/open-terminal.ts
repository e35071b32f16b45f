import { existsSync } from 'node:fs';
import path from 'node:path';
import type { ConfigReadResponse, GetAccountResponse } from '#protocol/v2';
import { findAlias, listAliases } from '../../config/aliases.js';
import type { Config } from '../../config/config-schema.js';
import { type Argument, hasOption, HELP_OPTIONS, parseArguments } from '../../engines/codex-arguments.js';
import { askAppServer } from '../../engines/engine-client.js';
import { describeExit, type Exit, runUnchanged } from '../../engines/engine-command.js';
import { ListeningEngine } from '../../engines/listening-engine.js';
import { shimCommand, type Target, typedCommand } from '../../install/target.js';
import { loadConfig } from '../../models/load-config.js';

/** The client does not pass these on to an engine that it did not start. */
const ENGINE_OPTIONS = new Set(['-c', '--config', '--enable', '--disable']);
/** These ask no model. Any other command gets `--remote`, and so uses the adapter or is refused by Codex. */
const PLAIN_COMMANDS = new Set('login logout mcp plugin features doctor completion update sandbox help'.split(' '));
/** These do one thing and end. Any other opens the client's screen. */
const SCREENLESS_COMMANDS = new Set(['queue', 'archive', 'unarchive', 'delete']);

/** Runs Codex's terminal client against an adapter of its own, which ends with it. */
export async function openTerminal(target: Target, args: string[]): Promise<Exit> {
  const { engine } = target;
  const parsed = parseArguments(args);
  // With `--remote`, the user has chosen the server.
  if (PLAIN_COMMANDS.has(commandIn(parsed)) || hasOption(parsed, ...HELP_OPTIONS, '--remote'))
    return runUnchanged({ engine, args });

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

/** Told of no folder, the client never asks whether to trust it, and `resume --last` takes a chat of any project. */
function folderOption(parsed: Argument[]): string[] {
  // `queue` refuses `--cd` beside `--remote`.
  return hasOption(parsed, '-C', '--cd') || commandIn(parsed) === 'queue' ? [] : ['--cd', process.cwd()];
}

/** The first bare word, which may also be a prompt. After `--` it always is one. */
function commandIn(parsed: Argument[]): string {
  return parsed.find(({ name }) => name === '--' || !name.startsWith('-'))?.name ?? '';
}

/**
 * Whether the user has gateway models but no OpenAI login. If so, one of those is made their default, since a native
 * one could not answer. The choice goes to our own state, as one made in the picker does.
 */
export async function allowSignedOut(target: Target, config: Config): Promise<boolean> {
  const [first] = listAliases(config);
  if (!first || existsSync(path.join(target.codexHome, 'auth.json'))) return false;

  return askAppServer(shimCommand(target, ['app-server']), async (call) => {
    const { account, requiresOpenaiAuth } = await call<GetAccountResponse>('account/read', {});
    if (account || !requiresOpenaiAuth) return false;
    const { model } = (await call<ConfigReadResponse>('config/read', {})).config;
    if (findAlias(config, model ?? '')) return true;

    await call('config/value/write', { keyPath: 'model', value: first.alias, mergeStrategy: 'replace' });
    console.error(`Your default model is now ${first.alias}. For OpenAI's own models, run \`gateway codex login\`.`);
    return true;
  });
}
