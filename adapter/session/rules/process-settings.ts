import type { RequestMethod } from '../../wire/messages.js';
import type { Handler } from '../core/session.js';

/** A setting that lives in an engine's memory. Executors get it too, also those that start later. */
export const processSetting: Handler = async (request, session) => {
  const { method, params } = request;
  const reply = await session.native.ask(method as RequestMethod, params);
  // Only a list of skill roots replaces the one before it. The others add up.
  const key = method === 'skills/extraRoots/set' ? method : JSON.stringify([method, params]);
  if (reply.ok) await session.host.processSettings.broadcast(method as RequestMethod, params, key);
  session.answer(request, reply.result());
};

export const reloadServers: Handler<unknown> = async (request, session) => {
  const reply = await session.native.exchange(request);
  if (reply.ok) await session.host.processSettings.broadcast('config/mcpServer/reload', undefined);
  session.toClient(reply.bytes);
};

/** The native engine changes the files, and tells only its own chats. */
export const changePlugins: Handler<unknown> = async (request, session) => {
  const reply = await session.native.exchange(request);
  if (reply.ok) await session.host.processSettings.reloadConfig();
  session.toClient(reply.bytes);
};
