import type { ThreadSettingsUpdateParams } from '#protocol/v2';
import type { Chat } from './chats.js';
import { type Selection, selectsEnvironments } from './environments.js';

type Settings = Chat['settings'];

/** What a turn or a settings update changes for every later turn. The model is kept apart. */
const STICKY = [
  'disabledPluginIds',
  'cwd',
  'environments',
  'approvalPolicy',
  'approvalsReviewer',
  'sandboxPolicy',
  'permissions',
  'serviceTier',
  'effort',
  'summary',
  'collaborationMode',
  'multiAgentMode',
  'personality',
] as const satisfies (keyof ThreadSettingsUpdateParams)[];

/** `settings` after a request with these params. Null means "leave it", except for the service tier, which it clears. */
export function withChanges(settings: Settings, params: Settings & Selection): Settings {
  const stated = STICKY.filter((key) => params[key] != null || (key === 'serviceTier' && params[key] === null));
  const next: Settings = { ...settings, ...Object.fromEntries(stated.map((key) => [key, params[key]])) };
  if (!params.environments && selectsEnvironments(params)) delete next.environments;
  // The engine refuses these two together.
  if (params.sandboxPolicy) delete next.permissions;
  else if (params.permissions) delete next.sandboxPolicy;
  // A mode's effort wins over the one beside it, but not over a later one.
  if (!params.collaborationMode && params.effort && next.collaborationMode) {
    const { mode, settings: inner } = next.collaborationMode;
    next.collaborationMode = { mode, settings: { ...inner, reasoning_effort: params.effort } };
  }
  return next;
}

/** One update that gives a reopened chat its settings back. Undefined if it has none. */
export function restoringUpdate({ id, settings, model }: Chat): ThreadSettingsUpdateParams | undefined {
  if (Object.keys(settings).length === 0) return undefined;
  const mode = settings.collaborationMode;
  const collaborationMode = mode && model ? { ...mode, settings: { ...mode.settings, model } } : undefined;
  return { ...settings, threadId: id, collaborationMode };
}
