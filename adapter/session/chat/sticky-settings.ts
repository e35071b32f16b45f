import type { ThreadSettingsUpdateParams, TurnStartParams } from '#protocol/v2';

export type Settings = Partial<ThreadSettingsUpdateParams>;

export type Selection = Pick<TurnStartParams, 'environments' | 'cwd' | 'runtimeWorkspaceRoots'>;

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

/** A folder or roots, named without environments, select the default ones. */
export function selectsEnvironments({ environments, cwd, runtimeWorkspaceRoots }: Selection): boolean {
  return (environments ?? cwd ?? runtimeWorkspaceRoots) != null;
}
