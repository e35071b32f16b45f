// The engine takes a model from config.toml where a request names none, and that may be an alias or a slip of one.

import type { ReviewStartParams } from '#protocol/v2';
import { isAlias, refuseMistypedAlias } from '../../host/model-kind.js';
import { refusal } from '../../wire/rpc-error.js';
import { claimChat } from '../chats/claim-chat.js';
import { requireEnvironments } from '../chats/environments.js';
import { currentCwd } from '../chats/workspace-roots.js';
import { nativeSettings } from '../defaults/default-in-force.js';
import type { Handler } from '../routes.js';
import { fillChat } from './to-owner.js';

/** For a request that asks a chat's model. A native chat's is checked as for a turn, and a gateway chat's environments. */
export function onItsModel<Params>(handler: Handler<Params>): Handler<Params> {
  return async (request, session) => {
    const chat = session.chats.get(request.threadId);
    if (chat?.engine === session.native) await claimChat(request, chat.model, session);
    else if (chat && !chat.empty) requireEnvironments(chat);
    return handler(request, session);
  };
}

export const startReview: Handler<ReviewStartParams> = async (request, session) => {
  const chat = session.chats.get(request.threadId);
  const settings = chat?.engine === session.native ? await nativeSettings(currentCwd(chat), session) : undefined;
  const model = settings?.config.review_model;
  if (model != null && chat?.provider === 'openai' && !(await isAlias(model, session.host)))
    await refuseMistypedAlias(model, session.host);
  if (model == null || !(await isAlias(model, session.host))) return fillChat(request, session);
  throw refusal(
    'providerChange',
    `This chat runs on native models, and "review_model" in config.toml is ${model}. Fork the chat onto ${model}, and review there.`,
  );
};
