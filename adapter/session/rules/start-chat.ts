import type { ThreadStartParams } from '#protocol/v2';
import type { Engine } from '../../engines/engine.js';
import { PROVIDER_ID } from '../../host/executor-command.js';
import { kindOfModel } from '../../host/model-kind.js';
import { startingEffort } from '../../models/starting-effort.js';
import type { ClientRequest } from '../../wire/messages.js';
import { onGateway, requestedModel } from '../chat/model-choice.js';
import { schedulerRoots } from '../chat/scheduler-roots.js';
import { nativeSettings } from '../core/look-up.js';
import type { Handler, Session } from '../core/session.js';
import { defaultInForce } from './saved-default.js';

export const startChat: Handler<ThreadStartParams> = async (request, session) => {
  const opening = request.params;
  const engine = await placeNewChat(request, session);
  if (engine !== session.native) request.patch(schedulerRoots(opening));
  session.relay(request, engine, (reply) => session.chats.open(reply, opening, engine)?.started());
};

/** Picks the engine for a chat with no past by its model, and fits the request to that engine. */
export async function placeNewChat(request: ClientRequest<ThreadStartParams>, session: Session): Promise<Engine> {
  const { params } = request;
  const { host, native } = session;
  const named = requestedModel(params);
  const isNative = async (model: string): Promise<boolean> => (await kindOfModel(model, host)) === 'native';
  const toNative = (): Engine => {
    // A client may repeat the provider of the chat that it had open, which the native engine does not have.
    if (params.modelProvider === PROVIDER_ID) request.patch({ modelProvider: null });
    return native;
  };
  if (named !== undefined && (await isNative(named))) return toNative();

  const settings = await nativeSettings(params.cwd, session);
  const saved = await defaultInForce(settings, host);
  // The engine's own default may be an alias too, typed into config.toml or given with -c.
  const model = named ?? saved?.model ?? settings?.config.model;
  if (model == null || (named === undefined && (await isNative(model)))) return toNative();

  request.release();
  const executor = await session.executors.current();
  const savedEffort = model === saved?.model ? saved.effort : undefined;
  const effort = startingEffort(executor.row(model), savedEffort, settings?.config.model_reasoning_effort);
  request.patch(onGateway(params, model, effort));
  return executor;
}
