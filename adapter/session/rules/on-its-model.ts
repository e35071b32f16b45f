// The engine takes a model from config.toml where a request names none, and that may be an alias or a slip of one.

import type { ReviewStartParams, ThreadGoalSetParams } from '#protocol/v2';
import { isAlias, refuseMistypedAlias } from '../../host/model-kind.js';
import { refusal } from '../../wire/rpc-error.js';
import { nativeSettings } from '../core/look-up.js';
import type { Handler } from '../core/session.js';
import { claimChat } from '../moves/claim-chat.js';
import { requireEnvironments } from '../moves/environments.js';
import { claimGoal } from './own-turns.js';
import { fillChat } from './to-owner.js';

/** For a request that asks a chat's model. A native chat's is checked as for a turn, and a gateway chat's environments. */
export function onItsModel<Params>(handler: Handler<Params>): Handler<Params> {
  return async (request, session) => {
    const chat = session.chats.get(request.threadId);
    if (chat?.isNative) await claimChat(request, chat.model, session);
    else if (chat && !chat.isEmpty) requireEnvironments(chat);
    return handler(request, session);
  };
}

export const startReview: Handler<ReviewStartParams> = async (request, session) => {
  const chat = session.chats.get(request.threadId);
  const settings = chat?.isNative ? await nativeSettings(chat.cwd, session) : undefined;
  const model = settings?.config.review_model;
  if (model == null || !(await isAlias(model, session.host))) {
    if (model != null && chat?.provider === 'openai') await refuseMistypedAlias(model, session.host);
    return fillChat(request, session);
  }
  throw refusal(
    'providerChange',
    `This chat runs on native models, and "review_model" in config.toml is ${model}. Fork the chat onto ${model}, and review there.`,
  );
};

/** Stopping a goal asks no model, and matters most in a chat that is on the wrong one. */
export const setGoal: Handler<ThreadGoalSetParams> = (request, session) => {
  const mayRun = (request.params.status ?? 'active') === 'active';
  return (mayRun ? onItsModel(relayGoal) : relayGoal)(request, session);
};

const relayGoal: Handler = (request, session) => {
  const chat = session.chats.get(request.threadId);
  if (chat) claimGoal(chat);
  return fillChat(request, session);
};
