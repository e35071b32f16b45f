import { errorMessage, UserError } from '../base/errors.js';

/** The error codes of our own, from the range that JSON-RPC leaves to servers. The name is sent as `data.reason`. */
const CODES = {
  providerChange: -32040,
  modelUnavailable: -32041,
  historyTooLarge: -32042,
  frameTooLarge: -32043,
  engineStopped: -32044,
  gatewayUnavailable: -32045,
} as const;

const INVALID_REQUEST = -32600;
const INTERNAL_ERROR = -32603;

/** What an engine answers to `thread/read` for an id that it does not know. */
export const NO_SUCH_CHAT = /thread not (loaded|found)|no rollout found|invalid (thread|session) id/;

export interface WireError {
  code: number;
  message: string;
  data?: unknown;
}

/** An error that goes on the wire as it is: an engine's answer, or a refusal of ours. */
export class RpcError extends Error {
  override name = 'RpcError';

  constructor(readonly wire: WireError) {
    super(wire.message);
  }
}

export function refusal(reason: keyof typeof CODES, message: string): RpcError {
  return new RpcError({ code: CODES[reason], message, data: { reason } });
}

/** A refusal that the engine would have made, with its code. */
export function invalidRequest(message: string): RpcError {
  return new RpcError({ code: INVALID_REQUEST, message });
}

/**
 * A refusal under the engine's own code. The terminal client takes any other for a message that may yet arrive: it keeps
 * that message queued, and hides the reason.
 */
export function asEngineRefusal(error: unknown): RpcError {
  const wire = toWireError(error);
  const isOurs = Object.values(CODES).some((code) => code === wire.code);
  return new RpcError(isOurs ? { ...wire, code: INVALID_REQUEST } : wire);
}

export function toWireError(error: unknown): WireError {
  if (error instanceof RpcError) return error.wire;
  if (error instanceof UserError) return refusal('gatewayUnavailable', error.message).wire;
  return { code: INTERNAL_ERROR, message: `Lockstep failed: ${errorMessage(error)}` };
}
