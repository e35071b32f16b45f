import type { ThreadGoalSetParams } from '#protocol/v2';
import type { Handler } from '../routes.js';
import { claimGoal } from '../switching/own-turns.js';
import { onItsModel } from './on-its-model.js';
import { fillChat } from './to-owner.js';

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
