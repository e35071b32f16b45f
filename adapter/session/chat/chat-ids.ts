import { BoundedMap } from '../../base/bounded-map.js';
import type { Engine } from '../../engines/engine.js';
import type { Host } from '../../host/host.js';

const MAX_MOVED = 100_000;
const QUOTED_ID = /"([\da-f]{8}-[\da-f-]{27})"/g;
/** What comes before an id that is the value of a key such as `threadId`, an element of a list, or itself a key. */
const BEFORE_AN_ID = /(?:(?:"id|Id|_id)"\s*:|[[,{])\s*$/;
const LOOK_BEHIND = 32;

/**
 * An engine cannot adopt an id, so a chat that changed kind has two: the client's and its engine's.
 * Frames are translated as they enter and leave, and all else in the adapter uses the engine's.
 */
export class ChatIds {
  #saved: readonly [string, string][] = [];
  /** Those that are not in the file: not yet, or never for an ephemeral chat. */
  readonly #unsaved = new BoundedMap<string, string>(MAX_MOVED);
  readonly #failed = new Set<string>();
  readonly #engineIds = new BoundedMap<string, string>(MAX_MOVED);
  #clientIds = new Map<string, string>();
  readonly #renaming = new WeakSet<Engine>();

  constructor(private readonly host: Host) {}

  toEngine(frame: Buffer): Buffer {
    return replaceIds(frame, this.#engineIds);
  }

  toClient(frames: Buffer): Buffer {
    return replaceIds(frames, this.#clientIds);
  }

  clientId(id: string): string {
    return this.#clientIds.get(id) ?? id;
  }

  /** Whether this engine's streamed fragments need translating. */
  isRenaming(engine: Engine): boolean {
    return this.#renaming.has(engine);
  }

  noteHeld(id: string, engine: Engine): void {
    if (this.#clientIds.has(id)) this.#renaming.add(engine);
  }

  /** Takes up what earlier launches and other adapters have saved, and tries again to save what we could not. */
  refresh(): void {
    this.#read();
    for (const clientId of [...this.#failed]) void this.save(clientId);
  }

  link(clientId: string, engineId: string): void {
    this.#unsaved.set(clientId, engineId);
    this.#index();
  }

  /** Makes a link last. Until that works, a restart would list the chat under its engine's id. */
  async save(clientId: string): Promise<void> {
    const { state } = this.host;
    const link: [string, string] = [clientId, this.#engineIds.get(clientId) ?? clientId];
    this.#failed.delete(clientId);
    try {
      await state.save(state.moved, (links) => [...links.filter(([id]) => id !== clientId), link].slice(-MAX_MOVED));
      if (this.#unsaved.get(clientId) === link[1]) this.#unsaved.delete(clientId);
    } catch (error) {
      this.#failed.add(clientId);
      state.tell(error);
    }
    this.#read();
  }

  #read(): void {
    const saved = this.host.state.moved.read();
    if (saved === this.#saved) return;
    this.#saved = saved;
    this.#index();
  }

  #index(): void {
    // What is known stays known, so that open chats outlive the loss of the file.
    for (const [clientId, engineId] of [...this.#saved, ...this.#unsaved]) this.#engineIds.set(clientId, engineId);
    this.#clientIds = new Map([...this.#engineIds].map(([clientId, engineId]) => [engineId, clientId]));
  }
}

/** Swaps chat ids wherever a frame uses one as an id. In text and paths they stay, and so does every other byte. */
export function replaceIds(frames: Buffer, ids: ReadonlyMap<string, string>): Buffer {
  if (ids.size === 0) return frames;
  const text = frames.toString('latin1');
  let copy: Buffer | undefined;
  for (const { 1: id, index } of text.matchAll(QUOTED_ID)) {
    const other = ids.get(id as string);
    if (other === undefined || !BEFORE_AN_ID.test(text.slice(Math.max(0, index - LOOK_BEHIND), index))) continue;
    copy ??= Buffer.from(frames);
    copy.write(other, index + 1, 'latin1');
  }
  return copy ?? frames;
}
