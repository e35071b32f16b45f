const opening = '<think>';
const closing = '</think>';

/** A server with no reasoning parser leaves the reasoning at the start of the content, between tags. */
export class ThinkTags {
  #state: 'start' | 'inside' | 'after' = 'start';
  /** What may turn out to be the start of the closing tag. */
  #held = '';

  constructor(
    readonly onReasoning: (delta: string) => void,
    readonly onText: (delta: string) => void,
  ) {}

  add(delta: string): void {
    if (this.#state === 'after') return this.onText(delta);
    if (this.#state === 'start') {
      // The opening tag is one token, so nothing is held back to wait for it.
      const start = delta.trimStart();
      if (start === '') return this.onText(delta);
      this.#state = start.startsWith(opening) ? 'inside' : 'after';
      return this.add(this.#state === 'inside' ? start.slice(opening.length) : delta);
    }

    const text = this.#held + delta;
    const end = text.indexOf(closing);
    const bracket = text.lastIndexOf('<');
    this.#held = end < 0 && bracket >= 0 && closing.startsWith(text.slice(bracket)) ? text.slice(bracket) : '';
    this.onReasoning(text.slice(0, end < 0 ? text.length - this.#held.length : end));
    if (end < 0) return;
    this.#state = 'after';
    this.onText(text.slice(end + closing.length));
  }
}
