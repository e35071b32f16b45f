import type { PlainCall, ToolMap } from '../tools/tool-map.js';
import { unclearCall } from './judge-markup.js';
import { markupEnding } from './markups.js';
import { ReasoningTags, type TextListener } from './reasoning-tags.js';
import { WrittenCalls } from './written-calls.js';

/** The text of one answer, from which a server with no parser for this model has taken neither reasoning nor calls. */
export class ModelText {
  readonly #tags: ReasoningTags;
  #calls: WrittenCalls | undefined;

  /** `tools` is undefined where the text cannot be a call, as when the caller asked for JSON. */
  constructor(
    readonly tools: (() => ToolMap) | undefined,
    listener: TextListener,
  ) {
    const show = (delta: string): void => listener.text(delta);
    this.#tags = new ReasoningTags({
      reasoning: (delta, tags) => listener.reasoning(delta, tags),
      text: tools ? (delta) => (this.#calls ??= new WrittenCalls(tools(), show)).add(delta) : show,
    });
  }

  add(delta: string): void {
    this.#tags.add(delta);
  }

  /** Passes on what was held back, and gives the calls that were written as text. Throws a `Failure` for an unclear one. */
  end(): PlainCall[] {
    const lastThought = this.#tags.end();
    if (markupEnding.test(lastThought) && this.tools?.().names.length) {
      throw unclearCall('it is inside reasoning that was never closed', `…${lastThought}`);
    }
    return this.#calls?.end() ?? [];
  }
}
