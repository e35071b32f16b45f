import type { Side } from '../../host/model-kind.js';
import { refusal, type RpcError } from '../../wire/rpc-error.js';

/** The refusal of a model from the other side, for a chat that has a history. */
export function sideChangeRefusal(model: string, side: Side): RpcError {
  return refusal(
    'providerChange',
    side === 'gateway'
      ? `This chat runs on native models and cannot switch to ${model}. Fork it onto ${model}, or start a new chat.`
      : `This chat runs on gateway models and cannot switch to ${model}. Pick a gateway model, or start a new chat.`,
  );
}
