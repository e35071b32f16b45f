import type { Thread } from '#protocol/v2';
import { PROVIDER_ID } from '../../host/executor-command.js';
import type { Host } from '../../host/host.js';
import { sideOfModel } from '../../host/model-kind.js';
import { refusal } from '../../wire/rpc-error.js';
import { type ModelParams, requestedModel } from '../chats/model-choice.js';

/**
 * Checks a resume that names a model, provider or effort for a gateway chat's sub-agent. Its model may be a native one,
 * which no other chat may have on an executor, so the resume may only repeat what the engine has saved.
 */
export async function refuseOtherModel(
  child: Thread,
  params: ModelParams & { threadId: string },
  host: Host,
): Promise<void> {
  const model = requestedModel(params) ?? child.model;
  const providers = [params.modelProvider, params.config?.model_provider];
  const isAsSaved = model === child.model && providers.every((id) => id == null || id === PROVIDER_ID);
  if (model === null || !isAsSaved || child.id !== params.threadId) {
    throw refusal(
      'providerChange',
      `This sub-agent runs on ${child.model ?? 'the model that it was given'} through the gateway. ` +
        'Reopen it by its id, with no other model or provider.',
    );
  }
  // Throws for an alias that has left the config.
  await sideOfModel(model, host);
}
