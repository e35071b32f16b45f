import type { ClientRequest, RequestMethod, RequestParams } from '../wire/messages.js';
import { changeChat } from './handlers/change-chat.js';
import { changeTurn } from './handlers/change-turn.js';
import { forkChat } from './handlers/fork-chat.js';
import { cancelSample, startStream, stopStream, takeSample } from './handlers/handles.js';
import { initialize } from './handlers/initialize.js';
import { listChats, listLoaded, searchChats } from './handlers/list-chats.js';
import { listModels } from './handlers/list-models.js';
import { onItsModel, startReview } from './handlers/on-its-model.js';
import { changePlugins, processSetting, reloadServers } from './handlers/process-settings.js';
import { readAccount } from './handlers/read-account.js';
import { readConfig } from './handlers/read-config.js';
import { readUsage } from './handlers/read-usage.js';
import { resumeChat } from './handlers/resume-chat.js';
import { setGoal } from './handlers/set-goal.js';
import { startChat } from './handlers/start-chat.js';
import { describeChat, fillChat, leaveChat, toNative, toOwner } from './handlers/to-owner.js';
import { writeConfig, writeConfigValue } from './handlers/write-config.js';
import type { Session } from './session.js';

/**
 * Sees to it that a request is answered: by `session.relay`, by `session.answer`, or by throwing.
 * Later requests about the same chat wait until this one has been sent on or its handler has finished.
 */
export type Handler<Params = object> = (request: ClientRequest<Params>, session: Session) => Promise<void> | void;

const ROUTES: { [M in RequestMethod]?: Handler<RequestParams<M>> } = {
  initialize,

  'model/list': listModels,
  'config/read': readConfig,
  'config/batchWrite': writeConfig,
  'config/value/write': writeConfigValue,
  'account/read': readAccount,
  'account/rateLimits/read': readUsage,

  'thread/start': startChat,
  'thread/resume': resumeChat,
  'thread/fork': forkChat,
  'turn/start': changeChat,
  'thread/settings/update': changeChat,
  'turn/settings/update': changeTurn,

  'thread/list': listChats,
  'thread/search': searchChats,
  'thread/search/stream': searchChats,
  'thread/loaded/list': listLoaded,

  'thread/inject_items': fillChat,
  'thread/shellCommand': fillChat,
  'thread/goal/set': setGoal,
  'thread/queue/add': onItsModel(fillChat),
  'thread/queue/start': onItsModel(toOwner),
  'thread/compact/start': onItsModel(fillChat),
  'thread/realtime/start': onItsModel(fillChat),
  'thread/prepareApprovedPlan': onItsModel(fillChat),
  'thread/prediction/request': onItsModel(toOwner),
  'review/start': onItsModel(startReview),

  'thread/name/set': describeChat,
  'thread/metadata/update': describeChat,
  'thread/memoryMode/set': describeChat,
  'thread/section/move': describeChat,
  'thread/attachment/add': describeChat,
  'thread/attachment/remove': describeChat,
  'thread/environment/attach': describeChat,

  'thread/unsubscribe': leaveChat,
  'thread/archive': leaveChat,
  'thread/delete': leaveChat,

  'thread/sample': onItsModel(takeSample),
  'thread/sample/cancel': cancelSample,
  'mcpServer/event/stream/start': startStream,
  'mcpServer/event/stream/stop': stopStream,

  'skills/extraRoots/set': processSetting,
  'experimentalFeature/enablement/set': processSetting,
  'environment/add': processSetting,
  'config/mcpServer/reload': reloadServers,
  'plugin/install': changePlugins,
  'plugin/uninstall': changePlugins,
};

export function handlerFor(method: string): Handler {
  if (Object.hasOwn(ROUTES, method)) return ROUTES[method as RequestMethod] as Handler;
  return method.startsWith('account/') ? toNative : toOwner;
}
