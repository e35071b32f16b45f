/** The tags that open and close reasoning. */
export type Tags = readonly [string, string];

export interface TextListener {
  text: (delta: string) => void;
  reasoning: (delta: string, tags: Tags) => void;
}

/** A part of an answer that a template marks. One with no `tags` is the answer itself. */
interface Section {
  opening: string;
  /** Empty for a marker that stands alone. */
  closing: string;
  tags?: Tags;
}

const named = (name: string): Tags => [`<${name}>`, `</${name}>`];

export const reasoningTags: Tags[] = [
  ...['think', 'thinking', 'thought', 'reasoning', 'seed:think', 'mm:think'].map(named),
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<|open|>think<|sep|>', '<|close|>think<|sep|>'],
  ['<|channel>thought', '<channel|>'],
  ['<|START_THINKING|>', '<|END_THINKING|>'],
  ['<|begin_of_thought|>', '<|end_of_thought|>'],
  ['<|inner_prefix|>', '<|inner_suffix|>'],
];

const sections: Section[] = [
  ...reasoningTags.map((tags) => ({ opening: tags[0], closing: tags[1], tags })),
  // The template opened the reasoning, and the model had none.
  ...reasoningTags.map(([, closing]) => ({ opening: closing, closing: '' })),
  // The template of gpt-oss refuses a message that holds its channels, so this reasoning cannot go back in them.
  { opening: '<|channel|>analysis<|message|>', closing: '<|end|>', tags: named('think') },
  { opening: '<|channel|>commentary<|message|>', closing: '<|end|>' },
  { opening: '<|channel|>final<|message|>', closing: '<|return|>' },
  { opening: '<|start|>assistant', closing: '' },
  { opening: '<|open|>response<|sep|>', closing: '<|close|>response<|sep|>' },
  { opening: '<|close|>message<|sep|>', closing: '' },
  { opening: '<|START_RESPONSE|>', closing: '<|END_RESPONSE|>' },
  { opening: '<|begin_of_solution|>', closing: '<|end_of_solution|>' },
];

/** A server with no reasoning parser leaves the reasoning at the start of the text, between tags. */
export class ReasoningTags {
  readonly #listener: TextListener;
  /** Tags count only before the answer has begun. After that they are something that the model writes about. */
  #place: Section | 'start' | 'answer' = 'start';
  /** What may turn out to be the start of a tag. */
  #held = '';
  #lastThought = '';

  constructor(listener: TextListener) {
    this.#listener = listener;
  }

  add(delta: string): void {
    if (this.#place === 'answer') return this.#listener.text(delta);
    let text = this.#held + delta;
    this.#held = '';
    while (text !== '') text = this.#read(text);
  }

  /** Passes on what was held back. Gives the last words of reasoning that was never closed. */
  end(): string {
    const place = this.#place;
    this.#pass(this.#held);
    this.#held = '';
    return typeof place === 'object' && place.tags ? this.#lastThought : '';
  }

  /** Reads up to the next tag, and gives what follows it. */
  #read(text: string): string {
    if (this.#place === 'start') return this.#open(text);
    if (this.#place !== 'answer') return this.#close(text, this.#place.closing);
    this.#pass(text);
    return '';
  }

  #open(text: string): string {
    const start = text.trimStart();
    const section = sections.find(({ opening }) => start.startsWith(opening));
    if (!section && !sections.some(({ opening }) => opening.startsWith(start))) {
      this.#place = 'answer';
      return text;
    }
    this.#pass(text.slice(0, text.length - start.length));
    if (!section) this.#held = start;
    else if (section.closing) this.#place = section;
    return section ? start.slice(section.opening.length) : '';
  }

  #close(text: string, closing: string): string {
    const end = text.indexOf(closing);
    if (end >= 0) {
      this.#pass(text.slice(0, end));
      this.#place = 'start';
      return text.slice(end + closing.length);
    }
    let at = text.indexOf(closing.charAt(0), text.length - closing.length);
    while (at >= 0 && !closing.startsWith(text.slice(at))) at = text.indexOf(closing.charAt(0), at + 1);
    if (at >= 0) this.#held = text.slice(at);
    this.#pass(text.slice(0, text.length - this.#held.length));
    return '';
  }

  #pass(text: string): void {
    if (text === '') return;
    const tags = typeof this.#place === 'object' ? this.#place.tags : undefined;
    if (!tags) return this.#listener.text(text);
    this.#lastThought = (this.#lastThought + text).slice(-100);
    this.#listener.reasoning(text, tags);
  }
}
