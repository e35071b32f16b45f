import { PLAIN_SETTINGS } from '../settings.js';

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

/** The requests that a replay sends. None of them runs a program or names a host, once its fields are confined. */
export const ALLOWED_METHODS = words(`
  initialize
  thread/start thread/resume thread/fork thread/unsubscribe thread/archive thread/unarchive thread/delete thread/revert
  thread/read thread/list thread/loaded/list thread/search thread/searchOccurrences thread/turns/list thread/items/list
  thread/items/read thread/timeline/list thread/metadata/list thread/metadata/update thread/name/set
  thread/settings/update thread/inject_items thread/compact/start thread/shellCommand
  thread/goal/set thread/goal/get thread/goal/clear
  thread/queue/add thread/queue/list thread/queue/update thread/queue/delete thread/queue/reorder thread/queue/start
  thread/backgroundTerminals/list thread/backgroundTerminals/clean thread/attachment/list thread/readState/update
  turn/start turn/steer turn/interrupt turn/settings/update review/start
  model/list modelProvider/list modelProvider/capabilities/read collaborationMode/list experimentalFeature/list
  permissionProfile/list project/list threadSection/list skills/list hooks/list mcpServerStatus/list
  account/read account/rateLimits/read config/read configRequirements/read config/value/write config/batchWrite
`);

/** The parameters that may hold text or structure. Any other passes only as null, a boolean, a number or empty. */
export const ALLOWED_PARAMS = words(`
  clientInfo capabilities threadId turnId expectedTurnId lastTurnId beforeTurnId parentThreadId ancestorThreadId
  itemIds queuedSubmissionId queuedSubmissionIds clientUserMessageId responsesapiClientMetadata
  model modelProvider modelProviders effort summary serviceTier serviceTierForTurn personality collaborationMode
  multiAgentMode approvalPolicy approvalsReviewer sandbox sandboxPolicy permissions
  cwd cwds path runtimeWorkspaceRoots config dynamicTools baseInstructions developerInstructions
  historyMode threadSource sessionStartSource serviceName turnTrigger origin
  input items toolOutput additionalContext outputSchema name objective status gitInfo command delivery target
  cursor sortKey sortDirection sourceKinds searchTerm itemsView initialTurnsPage detail
  sectionId includedThreadIds excludedThreadIds attachedToThreadId originators operation expectedRevision
  edits keyPath value mergeStrategy
`);

const PLAIN_FEATURES = words(`
  code_mode_host default_mode_request_user_input goals instant_interrupt request_permissions_tool step_model_switching
`);

/** Whether a setting may be applied. Turning a feature or an app off starts nothing. */
export function isAllowedSetting(keyPath: string, value: unknown): boolean {
  if (PLAIN_SETTINGS.includes(keyPath)) return value === null || typeof value === 'string';
  if (value === false) return /^(features\.\w+|apps\.[\w-]+\.enabled)$/.test(keyPath);
  return value === true && PLAIN_FEATURES.has(keyPath.replace(/^features\./, '')) && keyPath.startsWith('features.');
}
