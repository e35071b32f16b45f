import type { RequestId } from '#protocol';
import { BoundedMap } from '../../base/bounded-map.js';
import type { Engine } from '../../engines/engine.js';
import { patchJson, readValue } from '../../wire/json-spans.js';
import type { Notification } from '../../wire/messages.js';
import { type IdText, readId } from '../../wire/read-header.js';
import { ownId, parseOwnId } from '../../wire/write-frame.js';
import type { Session } from './session.js';

/**
 * Requests from engines to the client, such as approvals. Every engine counts its ids from 0, so an executor's are
 * wrapped in one that names it. The native engine's pass as they are.
 */
export class Prompts {
  readonly #open = new BoundedMap<IdText, { engine: Engine; threadId: unknown }>(4096);

  constructor(private readonly session: Session) {}

  open(id: IdText, frame: Buffer, engine: Engine): void {
    const shown = this.#shownId(id, engine);
    this.#open.set(shown, { engine, threadId: readValue(frame, ['params', 'threadId']) });
    this.session.toClient(shown === id ? frame : withId(frame, shown), engine);
  }

  /** An answer for an executor that has gone is dropped: its successor counts from 0 again. */
  answer(shown: IdText, frame: Buffer): void {
    const { native, executors, client } = this.session;
    this.#open.delete(shown);
    const own = parseOwnId(shown);
    if (!own) return native.write(frame, client);
    executors.live.find(({ number }) => number === own.scope)?.write(withId(frame, own.inner), client);
  }

  /** Takes `serverRequest/resolved`. */
  resolved(notification: Notification, engine: Engine): void {
    const id = readId(notification.bytes, ['params', 'requestId']);
    if (id === undefined) return;
    const shown = this.#shownId(id, engine);
    this.#open.delete(shown);
    if (shown !== id) notification.patch({ requestId: Buffer.from(shown) });
  }

  /** Tells the client to take down the prompts of an engine that can no longer hear the answers. */
  withdraw(engine: Engine): void {
    for (const [shown, { engine: asker, threadId }] of this.#open) {
      if (asker !== engine) continue;
      this.#open.delete(shown);
      if (typeof threadId !== 'string') continue;
      this.session.notify('serverRequest/resolved', { threadId, requestId: JSON.parse(shown) as RequestId });
    }
  }

  #shownId(id: IdText, engine: Engine): IdText {
    return engine === this.session.native ? id : ownId(engine.number, id);
  }
}

function withId(frame: Buffer, id: IdText): Buffer {
  return patchJson(frame, [], { id: Buffer.from(id) });
}
