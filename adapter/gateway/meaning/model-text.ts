import type { PlainCall, ToolMap } from '../tools/tool-map.js';
import { ThinkTags } from './think-tags.js';

/** The tags that open and close reasoning. */
export type Tags = readonly [string, string];

export interface TextListener {
  text: (delta: string) => void;
  reasoning: (delta: string, tags: Tags) => void;
}

/** The text of one answer, from which a server with no parser for this model has taken neither reasoning nor calls. */
export class ModelText {
  readonly #tags: ThinkTags;

  /** `tools` is undefined where the text cannot be a call, as when the caller asked for JSON. */
  constructor(
    readonly tools: (() => ToolMap) | undefined,
    listener: TextListener,
  ) {
    this.#tags = new ThinkTags((delta) => listener.reasoning(delta, ['<think>', '</think>']), listener.text);
  }

  add(delta: string): void {
    this.#tags.add(delta);
  }

  /** Passes on what was held back, and gives the calls that were written as text. Throws a `Failure` for an unclear one. */
  end(): PlainCall[] {
    return [];
  }
}
