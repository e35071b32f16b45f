import { BoundedMap } from '../../base/bounded-map.js';
import type { CountedPrompt, Quirk, Quirks } from '../../providers/kit/exchange.js';
import type { Caller } from '../../responses/caller.js';
import type { Failure } from '../../responses/failure.js';
import type { Item } from '../../responses/request.js';
import type { Wait } from './wait.js';

export interface TurnMemory {
  id: unknown;
  /** The quirks that an earlier step needed, and those of them that hold for this turn only. */
  quirks: Quirks;
  doubted: Set<Quirk>;
  /** Stands for the images of the user's message, which a compaction has taken out before the model saw them. */
  images?: Item | undefined;
  /** The calls whose output overflowed, as text. */
  overflowingCalls?: string[];
  /** Set while Codex shows a wait to the user, until it sends the request again. */
  wait?: Wait | undefined;
  /** Set from asking Codex to compact until the model next answers. */
  compaction?: { window: unknown; total: number } | undefined;
  /** Older engines send a failed compaction five more times, whatever its code. */
  failedCompaction?: Failure;
}

/** What the gateway keeps between the requests of a chat to one model. Losing it costs a request or two, and no data. */
export interface ChatMemory {
  turn: TurnMemory;
  counted?: CountedPrompt;
}

export class ChatMemories {
  readonly #chats = new BoundedMap<string, ChatMemory>(1024);

  of({ chatId, turnId }: Caller, model: string): ChatMemory {
    const turn = { id: turnId, quirks: new Map(), doubted: new Set<Quirk>() };
    if (chatId === undefined || turnId === undefined) return { turn };
    const key = `${chatId} ${model}`;
    const memory = this.#chats.get(key) ?? { turn };
    if (memory.turn.id !== turnId) memory.turn = turn;
    this.#chats.set(key, memory);
    return memory;
  }
}
