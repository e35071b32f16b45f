import { digText, type Json } from '../../../base/json.js';
import { deltasOf, hold, type Reply, say } from '../../../mock/script/replies.js';
import type { App } from '../../../runner/stage/app.js';
import type { Output, Step } from '../plan/steps.js';
import type { LiveTurn, LiveTurns } from './live-turns.js';

type Answer = Step & { kind: 'answer' };

interface Options {
  app: App;
  turns: LiveTurns;
  replyFor: (output: Output, waiting: NonNullable<LiveTurn['waiting']>) => Reply;
  answerFor: (recorded: Answer) => Parameters<App['client']['answer']>[1];
  /** Hears of each call that has ended, with its item, or with none if the engine did not make it. */
  onCalled: (output: Output, item: Json | undefined) => Promise<void>;
}

/** A model that loops would otherwise be answered for ever. */
const MAX_STOCK_REPLIES = 20;

/**
 * Plays the model and the client's answers in one turn. Each step leaves the turn at rest, so nothing that the client
 * sends next can race with it, and both sides of a case see one order.
 */
export class TurnPlayer {
  readonly #outputs: Output[] = [];
  readonly #answers: Answer[] = [];
  /** The output whose call is under way, and how many results and items the turn had before it. */
  #calling: { output: Output; results: number; items: number } | undefined;
  /** A message is half written, and stays so until the turn is interrupted or ends. */
  #release: (() => void) | undefined;

  constructor(
    readonly turn: LiveTurn,
    private readonly options: Options,
  ) {}

  async output(output: Output): Promise<void> {
    this.#outputs.push(output);
    await this.advance();
  }

  /** Gives false where the engine has not asked what the recorded one did. */
  async answer(answer: Answer): Promise<boolean> {
    this.#answers.push(answer);
    await this.advance();
    return !this.#answers.includes(answer) || this.#outputs.some(({ tool }) => tool === answer.tool);
  }

  /** Goes as far as the trace has allowed. */
  async advance(): Promise<void> {
    const { turn, options } = this;
    while (!this.#release) {
      await options.turns.settled(turn);
      if (turn.status !== undefined) return;
      const recorded = this.#answers.find(({ tool }) => tool === this.#calling?.output.tool);
      if (turn.asks.length > 0 && recorded) {
        this.#answers.splice(this.#answers.indexOf(recorded), 1);
        this.#answer(options.answerFor(recorded));
        continue;
      }
      if (turn.waiting) await this.#called(turn.waiting.request.results.length);
      const output = turn.waiting && this.#outputs.shift();
      if (!turn.waiting || !output) return;
      this.#calling = output.tool && { output, results: turn.waiting.request.results.length, items: turn.items.length };
      const reply = options.replyFor(output, turn.waiting);
      if (output.ending === 'open') await this.#leaveOpen(reply);
      else this.#reply(reply);
    }
  }

  /** Lets the turn run out, and gives how often that took a reply or an answer that the trace lacks. */
  async finish(): Promise<number> {
    this.#release?.();
    this.#release = undefined;
    for (let extra = 0; extra < MAX_STOCK_REPLIES; extra++) {
      await this.advance();
      if (this.turn.status !== undefined) return extra;
      if (this.turn.asks.length === 0) this.#reply(say('Done.'));
      else this.#answer({ error: { code: -32603, message: 'The trace has no answer to this request.' } });
    }
    await this.ended();
    return MAX_STOCK_REPLIES;
  }

  ended(): Promise<void> {
    return this.options.turns.until(() => this.turn.status !== undefined, 'a turn to end');
  }

  /** After a steer, the engine drops the reply under way as soon as it has begun, and asks again. */
  async steered(): Promise<void> {
    if (!this.turn.waiting) return;
    const dropped = hold({ actions: [] }, 1);
    this.#reply(dropped);
    await this.options.turns.perhaps(() => this.turn.waiting !== undefined);
    dropped.release();
    await this.advance();
  }

  /** Looks at what came of the last call, now that the model is asked again. */
  async #called(resultsNow: number): Promise<void> {
    if (!this.#calling) return;
    const { output, results, items } = this.#calling;
    this.#calling = undefined;
    // With mail from another agent at hand, the engine drops a reply after its reasoning, and so before its call.
    if (resultsNow === results && (output.words.length > 0 || output.events)) {
      return void this.#outputs.unshift({ line: output.line, words: [], tool: output.tool });
    }
    const type = digText(output.tool?.seen, 'type');
    if (type === undefined) return;
    const item = (): Json | undefined => this.turn.items.slice(items).findLast((one) => digText(one, 'type') === type);
    await this.options.turns.perhaps(() => item() !== undefined);
    await this.options.onCalled(output, item());
  }

  #reply(reply: Reply): void {
    this.turn.waiting?.reply(reply);
    this.turn.waiting = undefined;
  }

  #answer(answer: ReturnType<Options['answerFor']>): void {
    this.options.app.client.answer(this.turn.asks.shift() ?? {}, answer);
  }

  async #leaveOpen(reply: Reply): Promise<void> {
    const deltas = deltasOf(reply).length;
    const expected = this.turn.deltas + deltas;
    // The response and its message each open with one event.
    const held = hold(reply, 2 + deltas);
    this.#release = held.release;
    this.#reply(held);
    await this.options.turns.perhaps(() => this.turn.deltas >= expected);
  }
}
