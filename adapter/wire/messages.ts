import type { ClientRequest as AnyRequest, ServerNotification } from '#protocol';
import { patchJson, readValue } from './json-spans.js';
import type { IdText } from './read-header.js';
import { RpcError, type WireError } from './rpc-error.js';

export type RequestMethod = AnyRequest['method'];
export type RequestParams<M extends RequestMethod> = Extract<AnyRequest, { method: M }>['params'];

export type NotificationMethod = ServerNotification['method'];
export type NotificationParams<M extends NotificationMethod> = Extract<ServerNotification, { method: M }>['params'];

/**
 * A client's request. It is sent on as `bytes`, so what no rule patches arrives as it was written.
 * `Params` is what a well-behaved client sends: nothing is validated here, since that is the engine's job.
 */
export class ClientRequest<Params = object> {
  #params: Params | undefined;

  constructor(
    readonly id: IdText,
    readonly method: string,
    public bytes: Buffer,
    /** The chat that it is about, by the id that the engine knows. */
    public threadId: string | undefined,
    /** Lets the requests that wait behind this one go on before its handler has finished. */
    readonly release: () => void,
  ) {}

  get params(): Params {
    this.#params ??= (readValue(this.bytes, ['params']) ?? {}) as Params;
    return this.#params;
  }

  /** Sets members of the params, or of the object at `path` inside them. A member that is undefined is removed. */
  patch(changes: object | undefined, ...path: string[]): void {
    if (!changes) return;
    this.bytes = patchJson(this.bytes, ['params', ...path], changes);
    this.#params = undefined;
  }
}

/** An engine's answer, parsed only as far as it is asked about. */
export class Reply<Result = unknown> {
  constructor(
    public bytes: Buffer,
    readonly ok: boolean,
  ) {}

  /** Throws the engine's error, if that is what it answered. */
  result(): Result {
    if (this.ok) return readValue(this.bytes, ['result']) as Result;
    throw new RpcError(readValue(this.bytes, ['error']) as WireError);
  }

  read(...path: string[]): unknown {
    return readValue(this.bytes, ['result', ...path]);
  }

  /** Sets members of the result, or of the object at `path` inside it. */
  patch(changes: object, ...path: string[]): void {
    this.bytes = patchJson(this.bytes, ['result', ...path], changes);
  }
}

/** May read or patch a reply. It runs before any later frame is handled. */
export type OnReply<Result = unknown> = (reply: Reply<Result>) => unknown;

/** An engine's notification, parsed only as far as it is asked about. */
export class Notification<Params = object> {
  #params: Params | undefined;
  dropped = false;

  constructor(
    readonly method: string,
    public bytes: Buffer,
  ) {}

  get params(): Params {
    this.#params ??= (this.read() ?? {}) as Params;
    return this.#params;
  }

  /** The chat that it is about, by the id that the engine knows. */
  get threadId(): string | undefined {
    const id = this.method === 'thread/started' ? this.read('thread', 'id') : this.read('threadId');
    return typeof id === 'string' ? id : undefined;
  }

  read(...path: string[]): unknown {
    return readValue(this.bytes, ['params', ...path]);
  }

  patch(changes: object): void {
    this.bytes = patchJson(this.bytes, ['params'], changes);
    this.#params = undefined;
  }

  /** Keeps it from the client. */
  drop(): void {
    this.dropped = true;
  }
}
