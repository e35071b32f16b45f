import type { ServerNotification, ServerRequest } from '#protocol';
import { isObject, type Json, type JsonObject } from '../base/json.js';

/** Any JSON-RPC message. The harness keeps whatever else a frame holds. */
export interface Frame extends JsonObject {
  id?: string | number;
  method?: string;
  params?: JsonObject;
  result?: Json;
  error?: { code: number; message: string; data?: Json };
}

export function isFrame(value: unknown): value is Frame {
  if (!isObject(value)) return false;
  const hasId = typeof value.id === 'string' || typeof value.id === 'number';
  if (value.method === undefined) return hasId;
  return typeof value.method === 'string' && (hasId || value.id === undefined);
}

/** The engine's refusal of a request. */
export class Refused extends Error {
  readonly code: number;
  readonly data: Json | undefined;

  constructor(method: string, { code, message, data }: NonNullable<Frame['error']>) {
    super(`${method} was refused: ${message}`);
    this.code = code;
    this.data = data;
  }
}

/** The chat that a frame's parameters or result are about. */
export function threadOf(payload: Json | undefined): string | undefined {
  const { threadId, thread } = (payload ?? {}) as { threadId?: Json; thread?: { id?: Json } };
  const id = threadId ?? thread?.id;
  return typeof id === 'string' ? id : undefined;
}

type Event = ServerNotification | ServerRequest;

/** The method of a notification or request from the engine. Any string will do for one that the pinned engine lacks. */
export type EventMethod = Event['method'] | (string & {});

/** A frame from the engine, typed by its method where the pinned engine knows it. */
export type EventOf<Method extends string> = Method extends Event['method']
  ? Extract<Event, { method: Method }>
  : { method: Method; id?: string | number; params: Record<string, unknown> };
