import type { NotificationMethod, NotificationParams } from './messages.js';
import type { IdText } from './read-header.js';
import { toWireError } from './rpc-error.js';

// Random, so that it is unlike any id of a client, of an engine, or of another adapter in the chain.
const PREFIX = `lockstep-${Math.random().toString(36).slice(2, 10)}`;

// Members come in the engine's order, in case a client depends on it.

export function requestFrame(id: IdText, method: string, params: unknown): Buffer {
  return Buffer.from(`{"id":${id},${JSON.stringify({ method, params }).slice(1)}\n`);
}

export function resultFrame(id: IdText, result: unknown): Buffer {
  return Buffer.from(`{"id":${id},"result":${JSON.stringify(result)}}\n`);
}

export function errorFrame(id: IdText, error: unknown): Buffer {
  return Buffer.from(`{"error":${JSON.stringify(toWireError(error))},"id":${id}}\n`);
}

export function notificationFrame<M extends NotificationMethod>(method: M, params: NotificationParams<M>): Buffer {
  return Buffer.from(`${JSON.stringify({ method, params, emittedAtMs: Date.now() })}\n`);
}

/** The id for a request of our own, or for an executor's request as the client sees it. */
export function ownId(scope: number, inner: IdText): IdText {
  return JSON.stringify(`${PREFIX}:${scope}:${inner}`);
}

export function parseOwnId(id: IdText): { scope: number; inner: IdText } | undefined {
  if (!id.startsWith(`"${PREFIX}:`)) return undefined;
  const [, scope, inner] = /^[^:]+:(\d+):(.+)$/s.exec(JSON.parse(id) as string) ?? [];
  return inner === undefined ? undefined : { scope: Number(scope), inner };
}
