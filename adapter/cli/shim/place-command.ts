import type { Thread } from '#protocol/v2';
import { errorMessage, UserError } from '../../base/errors.js';
import { hasOption, isSetting } from '../../engines/codex-arguments.js';
import type { Call } from '../../engines/engine-client.js';
import { PROVIDER_ID } from '../../host/executor-command.js';
import type { Host } from '../../host/host.js';
import { isAlias, kindOfModel, mayMeanAlias, refuseChangeOfKind, refuseMistypedAlias } from '../../host/model-kind.js';
import type { SavedDefault } from '../../host/state.js';
import { loadConfig } from '../../models/load-config.js';
import { type Layers, projectSettings, readLayers, realFolder, type Settings } from './command-settings.js';
import { CHAT_ID, chatCalled, lastChat } from './find-chat.js';
import type { CodexCommand } from './read-command.js';

/** The `-c` flags that bear on which projects are trusted and where chats are saved. */
const LOOK_UP_SETTING = /^\s*(projects|project_root_markers|sqlite_home)\b/;

export interface Placement {
  /** The id of the chat that the command names, where that is not the word that was typed. */
  chatId?: string | undefined;
  /** Absent for a native command. */
  gateway?: GatewayChoice;
}

export interface GatewayChoice {
  model: string;
  isReview: boolean;
  /** The effort in the command's flags or profile, the one saved with its chat or default, and the one in config.toml. */
  efforts: Record<'stated' | 'saved' | 'configured', string | null | undefined>;
}

/** Decides whether a command is native or runs on the gateway. What could reach the wrong provider is refused. */
export async function placeCommand(command: CodexCommand, host: Host): Promise<Placement> {
  // Not through the host, which would print a fault of the config beside a native command's own output.
  host.lastConfig = await loadConfig(host.configFile).catch(() => undefined);
  const { project, ...files } = await readLayers(command.parsed, host.codexHome);
  const suspects = (settings: Settings): boolean =>
    [settings.model, settings.review_model].some((model) => model !== undefined && mayMeanAlias(model, host));
  const saved = savedDefault(command, files, host);
  const isSuspect = saved !== undefined || [...Object.values(files), ...project].some(suspects);
  const opensChat = command.action === 'resume' || command.action === 'fork';
  if (!isSuspect && !opensChat) return {};

  const hasProject = isSuspect && project.some((settings) => Object.keys(settings).length > 0);
  const layers: Layers = { ...files, project: {} };
  let chat: Thread | undefined;
  if (hasProject || opensChat) {
    await askNativeEngine(command, host, async (call) => {
      if (hasProject) layers.project = await projectSettings(command, call);
      if (opensChat) chat = await chatToOpen(command, layers, host, call);
    });
  }
  const chatId = command.chat === undefined || chat?.id === command.chat ? undefined : chat?.id;
  if (!isSuspect && chat?.modelProvider !== PROVIDER_ID) return { chatId };

  const choice = await chooseModel(command, layers, chat, layers.project.model === undefined ? saved : undefined, host);
  if (!choice) return { chatId };
  const stated = layers.flags.model_reasoning_effort ?? layers.profile.model_reasoning_effort;
  const efforts = { stated, saved: choice.effort, configured: merged(layers).model_reasoning_effort };
  return { chatId, gateway: { model: choice.model, isReview: command.action === 'review', efforts } };
}

/** The gateway model that the command runs on, with the effort that was saved for it. Undefined if it is native. */
async function chooseModel(
  command: CodexCommand,
  layers: Layers,
  chat: Thread | undefined,
  saved: SavedDefault | undefined,
  host: Host,
): Promise<{ model: string; effort?: string | null } | undefined> {
  const settings = merged(layers);
  const named = namedModel(layers);
  if (chat?.modelProvider === PROVIDER_ID) {
    // In the picker the user has yet to choose, and the adapter judges what they choose.
    if (isPicker(command)) return { model: chat.model ?? '' };
    const model = named ?? chat.model;
    if (model == null) throw new UserError('This chat runs on gateway models. Name the one to go on with, with -m.');
    // A sub-agent may have been given a native model, which the gateway serves.
    if ((await kindOfModel(model, host)) === 'native' && model !== chat.model) {
      await refuseChangeOfKind(model, 'native', host);
    }
    return { model, effort: model === chat.model ? chat.reasoningEffort : undefined };
  }

  // A review asks "review_model" alone, but that never takes it away from an alias that the command names.
  const reviewer = command.action === 'review' ? settings.review_model : undefined;
  const usable = saved && !chat && !reviewer && (await isUsable(saved, command, host)) ? saved : undefined;
  const models = (reviewer ? [reviewer, named] : [usable?.model ?? settings.model]).filter(
    (name) => name !== undefined,
  );
  let alias: string | undefined;
  for (const model of models) {
    if ((await kindOfModel(model, host)) === 'gateway') alias ??= model;
    // A provider of the user's own may have a model by any name.
    else if ((settings.model_provider ?? 'openai') === 'openai') await refuseMistypedAlias(model, host);
  }
  if (alias === undefined) return undefined;
  if (chat && command.action === 'resume') await refuseChangeOfKind(alias, 'gateway', host);
  return { model: alias, effort: alias === usable?.model ? usable.effort : undefined };
}

/** The alias that was saved as the default, unless the command or a later edit of config.toml chooses otherwise. */
function savedDefault(
  { parsed, door }: CodexCommand,
  layers: Omit<Layers, 'project'>,
  host: Host,
): SavedDefault | undefined {
  const { model, model_provider } = { ...layers.profile, ...layers.flags };
  if (model !== undefined || (model_provider ?? PROVIDER_ID) !== PROVIDER_ID) return undefined;
  if (door === 'debug' || hasOption(parsed, '--ignore-user-config', '--cloud')) return undefined;
  const saved = host.state.defaults
    .read()
    .find(({ codexHome }) => realFolder(codexHome) === realFolder(host.codexHome));
  return saved?.replaces === (layers.user.model ?? null) ? saved : undefined;
}

/** Without its default the client opens on a native model, which it shows. A prompt that is sent at once is refused. */
async function isUsable({ model }: SavedDefault, command: CodexCommand, host: Host): Promise<boolean> {
  try {
    return (await kindOfModel(model, host)) === 'gateway';
  } catch (cause) {
    const hasPrompt =
      command.door !== 'terminal' || command.unknownWord !== undefined || hasOption(command.parsed, '--');
    const message = `${errorMessage(cause)} It is your default model. To run on another, name it with -m.`;
    if (hasPrompt) throw new UserError(message, { cause });
    console.error(`gateway: ${message}`);
    return false;
  }
}

async function chatToOpen(command: CodexCommand, layers: Layers, host: Host, call: Call): Promise<Thread | undefined> {
  if (command.chat !== undefined) {
    // A chat that changed kind while it was empty is listed under an id that no engine knows.
    const moved = CHAT_ID.test(command.chat) ? new Map(host.state.moved.read()).get(command.chat) : undefined;
    return chatCalled(moved ?? command.chat, command, call);
  }
  if (isPicker(command)) return lastChat([PROVIDER_ID], command, call);
  if (!hasOption(command.parsed, '--last')) return undefined;

  // Codex takes the last chat of the provider in use. Where no model says which that is, it is the last of either kind.
  const { model, model_provider: provider = 'openai' } = merged(layers);
  if (model !== undefined && mayMeanAlias(model, host) && (await isAlias(model, host)))
    return lastChat([PROVIDER_ID], command, call);
  const isChosen = namedModel(layers) !== undefined || layers.flags.model_provider !== undefined;
  return lastChat(isChosen ? [provider] : [provider, PROVIDER_ID], command, call);
}

async function askNativeEngine(command: CodexCommand, host: Host, use: (call: Call) => Promise<void>): Promise<void> {
  const { askAppServer, signedOutServer } = await import('../../engines/engine-client.js');
  const settings = command.parsed.filter(
    (argument) => isSetting(argument) && LOOK_UP_SETTING.test(argument.value ?? ''),
  );
  const flags = settings.flatMap(({ words }) => words);
  await askAppServer(signedOutServer((await host.source()).engine, flags), use);
}

function isPicker({ door, chat, parsed }: CodexCommand): boolean {
  return door === 'terminal' && chat === undefined && !hasOption(parsed, '--last');
}

/** The model that this very command asks for, as against one that a file makes the default. */
function namedModel({ flags, profile }: Layers): string | undefined {
  return flags.model ?? profile.model;
}

function merged({ user, profile, project, flags }: Layers): Settings {
  return { ...user, ...profile, ...project, ...flags };
}
