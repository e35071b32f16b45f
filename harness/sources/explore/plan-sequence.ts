import {
  type Choice,
  type Destination,
  MODELS,
  type Pause,
  PAUSES,
  RESUMES,
  type Sequence,
  type Kind,
  type Step,
} from './step.js';
import type { Action, Wish, Wishes } from './wishes.js';

interface ChatState {
  name: string;
  destination: Destination;
  /** It has had a turn, or was forked from a chat that has. */
  used: boolean;
  ephemeral: boolean;
  loaded: boolean;
  pause?: Pause;
}

/**
 * Turns any wishes into steps that a client could take: it starts or resumes a chat before using it, and ends a turn
 * before the next. So every value that fast-check makes or shrinks to is valid. `prefix` begins the names of its chats.
 */
export function planSequence({ crossing, wishes }: Wishes, prefix = ''): Sequence {
  const planner = new Planner(crossing, prefix);
  for (const wish of wishes) planner[wish.action](wish);
  return planner.end();
}

/**
 * Makes one sequence of several, whose chats get different names, so that they share one start of the engines and
 * their restarts: all run up to their first restart, the app restarts once, and so on.
 */
export function planBatch(batch: Wishes[]): Sequence {
  const sequences = batch.map((wishes, index) => planSequence(wishes, batch.length > 1 ? String(index + 1) : ''));
  const runs: Step[][] = [];
  for (const { steps } of sequences) {
    let run = 0;
    for (const step of steps) {
      if (step.do === 'restart') run++;
      else (runs[run] ??= []).push(step);
    }
  }
  return {
    steps: [...runs].flatMap((steps = [], run): Step[] => (run === 0 ? steps : [{ do: 'restart' }, ...steps])),
    hasTwin: sequences.every(({ hasTwin }) => hasTwin),
  };
}

class Planner implements Record<Action, (wish: Wish) => unknown> {
  readonly #steps: Step[] = [];
  #chats: ChatState[] = [];
  #made = 0;
  #hasTwin = true;
  #lastUsed: ChatState | undefined;

  constructor(
    private readonly crossing: boolean,
    private readonly prefix: string,
  ) {}

  start(wish: Wish): ChatState {
    const kind = wish.gateway ? 'gateway' : 'native';
    const model = kind === 'native' && wish.way % 2 === 0 ? undefined : modelOf(kind, wish);
    const chat = this.#add({ kind, model, effort: 'medium' });
    this.#steps.push({ do: 'start', chat: chat.name, model });
    return chat;
  }

  turn(wish: Wish, pause?: Pause): ChatState {
    const chat = this.#idle(wish);
    const kind = this.#wishedKind(chat, wish, !chat.used);
    const [model, effort] = [modelOf(kind, wish), wish.effort];
    const way = kind === chat.destination.kind ? wish.way % 4 : 2 + (wish.way % 2);
    const choice = way === 0 ? {} : way === 1 ? { effort } : { model, effort };
    this.#choose(chat, kind, choice);
    this.#turn(chat, { ...choice, pause, inMode: way === 3 });
    return chat;
  }

  begin(wish: Wish): ChatState {
    return this.turn(wish, oneOf(PAUSES, wish.way));
  }

  interrupt(wish: Wish): void {
    this.#endTurn(this.#chats.find(({ pause }) => pause) ?? this.begin(wish), 'interrupt');
  }

  steer(wish: Wish): void {
    this.#endTurn(this.#chats.find(({ pause }) => pause === 'model') ?? this.turn(wish, 'model'), 'steer');
  }

  pick(wish: Wish): void {
    const chat = this.#loaded(wish);
    const kind = this.#wishedKind(chat, wish, true);
    const choice = { model: modelOf(kind, wish), effort: wish.effort };
    const refused = kind !== chat.destination.kind && chat.used;
    this.#steps.push({ do: 'pick', chat: chat.name, ...choice, refused });
    if (!refused) this.#choose(chat, kind, choice);
  }

  goal(wish: Wish): void {
    const chat = this.#idle(wish);
    if (chat.ephemeral) return;
    const [first, choice] = [chat.destination, { model: modelOf(chat.destination.kind, wish), effort: wish.effort }];
    this.#choose(chat, first.kind, choice);
    this.#steps.push({ do: 'goal', chat: chat.name, ...choice, reaches: [first, chat.destination] });
    chat.used = true;
  }

  fork(wish: Wish): void {
    const source = this.#saved(wish);
    if (!source) return;
    const kind = this.crossing && wish.gateway ? 'gateway' : source.destination.kind;
    const inherits = kind === source.destination.kind && wish.way % 2 === 0 && (kind === 'native' || this.crossing);
    // The engine alone would put the fork on its default model, or show the provider OpenAI's sealed reasoning.
    if (kind === 'gateway' && (inherits || source.destination.kind === 'native')) this.#hasTwin = false;
    const choice = inherits ? {} : { model: modelOf(kind, wish), effort: wish.effort };
    const ephemeral = wish.way % 3 === 2;
    const fork = this.#add(
      { ...(kind === 'gateway' && source.destination), kind, ...choice },
      { used: true, ephemeral },
    );
    this.#steps.push({ do: 'fork', chat: fork.name, from: source.name, ...choice, ephemeral });
  }

  resume(wish: Wish): void {
    const chat = this.#saved(wish);
    if (chat) this.#resume(chat, wish);
  }

  read(wish: Wish): void {
    const chat = this.#saved(wish);
    if (chat) this.#steps.push({ do: 'read', chat: chat.name });
  }

  rename(wish: Wish): void {
    const chat = this.#any(wish);
    if (!chat.ephemeral) this.#steps.push({ do: 'rename', chat: chat.name });
  }

  restart(wish: Wish): void {
    if (!this.#chats.some(isSaved)) this.#saved(wish);
    this.#steps.push({ do: 'restart' });
    for (const chat of this.#chats) this.#cutOff(chat);
    this.#chats = this.#chats.filter(isSaved);
    for (const chat of this.#chats) chat.loaded = false;
  }

  /** Ends what runs. A last turn shows the effect of the steps before it, unless they ended with a turn. */
  end(): Sequence {
    const isTurn = ['turn', 'finish', 'goal', 'steer'].includes(this.#steps.at(-1)?.do ?? '');
    for (const chat of this.#chats) if (chat.pause) this.#finish(chat, true);
    const last = this.#chats.find((chat) => chat === this.#lastUsed) ?? this.#chats.at(-1);
    if (last && !isTurn) {
      if (!last.loaded) this.#steps.push({ do: 'resume', chat: last.name, shape: RESUMES[0] });
      this.#turn(last);
    }
    return { steps: this.#steps, hasTwin: this.#hasTwin };
  }

  #add(destination: Destination, state?: Partial<ChatState>): ChatState {
    const name = this.prefix + String.fromCharCode(65 + this.#made++);
    const chat = { name, destination, used: false, ephemeral: false, loaded: true, ...state };
    this.#chats.push(chat);
    return (this.#lastUsed = chat);
  }

  #any(wish: Wish): ChatState {
    // Where chats may change their kind, `gateway` asks for the change, so it cannot also choose the first kind.
    const first = { ...wish, gateway: this.crossing ? wish.chat % 2 === 1 : wish.gateway };
    return (this.#lastUsed = this.#chats.length > 0 ? oneOf(this.#chats, wish.chat) : this.start(first));
  }

  #loaded(wish: Wish): ChatState {
    const chat = this.#any(wish);
    if (!chat.loaded) this.#resume(chat, wish);
    return chat;
  }

  #idle(wish: Wish): ChatState {
    const chat = this.#loaded(wish);
    if (chat.pause) this.#finish(chat, wish.model === 0);
    return chat;
  }

  /** The engine saves a chat with its first turn. */
  #saved(wish: Wish): ChatState | undefined {
    const chat = this.#any(wish);
    if (!chat.used) this.#turn(chat);
    return chat.ephemeral ? undefined : chat;
  }

  #wishedKind({ destination: { kind } }: ChatState, wish: Wish, mayCross: boolean): Kind {
    if (!this.crossing || !mayCross || !wish.gateway) return kind;
    this.#hasTwin = false;
    return kind === 'native' ? 'gateway' : 'native';
  }

  #choose(chat: ChatState, kind: Kind, choice: Choice): void {
    chat.destination = { ...chat.destination, kind, ...choice };
  }

  #resume(chat: ChatState, wish: Wish): void {
    // An effort on a cold resume makes the engine alone forget the chat's model.
    const addsEffort = this.crossing && !chat.loaded && chat.destination.kind === 'gateway' && wish.way % 3 === 1;
    const effort = addsEffort ? wish.effort : undefined;
    if (addsEffort) this.#choose(chat, 'gateway', { effort });
    this.#hasTwin &&= !addsEffort;
    this.#steps.push({ do: 'resume', chat: chat.name, shape: oneOf(RESUMES, wish.way), effort });
    chat.loaded = true;
  }

  #turn(chat: ChatState, options: Choice & { pause?: Pause; inMode?: boolean } = {}): void {
    this.#steps.push({ do: 'turn', chat: chat.name, ...options, reaches: chat.destination });
    Object.assign(chat, { used: true, pause: options.pause });
  }

  #finish(chat: ChatState, agree: boolean): void {
    this.#steps.push({ do: 'finish', chat: chat.name, agree });
    chat.pause = undefined;
  }

  #endTurn(chat: ChatState, how: 'interrupt' | 'steer'): void {
    this.#steps.push({ do: how, chat: chat.name });
    this.#cutOff(chat);
    this.#lastUsed = chat;
  }

  /** When a turn is cut off while it waits for the client, what the engine sends and saves of it depends on timing. */
  #cutOff(chat: ChatState): void {
    if (chat.pause !== undefined && chat.pause !== 'model') this.#hasTwin = false;
    chat.pause = undefined;
  }
}

const isSaved = ({ used, ephemeral }: ChatState): boolean => used && !ephemeral;

const oneOf = <Item>(items: readonly Item[], index: number): Item => items[index % items.length] as Item;

const modelOf = (kind: Kind, wish: Wish): string => oneOf(MODELS[kind], wish.model);
