import type { RequestMethod, RequestParams } from '../wire/messages.js';
import type { Handler } from './core/session.js';
import { readAccount, readUsage } from './rules/account.js';
import { changeSettings, startTurn } from './rules/change-chat.js';
import { forkChat } from './rules/fork-chat.js';
import { cancelSample, startStream, stopStream, takeSample } from './rules/handles.js';
import { initialize } from './rules/initialize.js';
import { listChats, listLoaded, searchChats } from './rules/list-chats.js';
import { listModels } from './rules/list-models.js';
import { onItsModel, setGoal, startReview } from './rules/on-its-model.js';
import { changePlugins, processSetting, reloadServers } from './rules/process-settings.js';
import { resumeChat } from './rules/resume-chat.js';
import { showConfig, writeConfig, writeConfigValue } from './rules/saved-default.js';
import { startChat } from './rules/start-chat.js';
import { changeTurn } from './rules/switch-mid-turn.js';
import { describeChat, fillChat, leaveChat, toNative, toOwner } from './rules/to-owner.js';

const ROUTES: { [M in RequestMethod]?: Handler<RequestParams<M>> } = {
  initialize,

  'model/list': listModels,
  'config/read': showConfig,
  'config/batchWrite': writeConfig,
  'config/value/write': writeConfigValue,
  'account/read': readAccount,
  'account/rateLimits/read': readUsage,

  'thread/start': startChat,
  'thread/resume': resumeChat,
  'thread/fork': forkChat,
  'turn/start': startTurn,
  'thread/settings/update': changeSettings,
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
