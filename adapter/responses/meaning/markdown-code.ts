/** Backticks or tildes in a row. */
interface Run {
  character: string;
  length: number;
  startsLine: boolean;
}

/** Follows a text character by character, to know whether it is in a fence or in inline code. */
export class MarkdownCode {
  /** Whether the line has only white space so far. */
  isLineStart = true;
  #run: Run | undefined;
  /** The run that opened the code. */
  #opening: Run | undefined;
  /** Whether the code is a fence that has gone past its first line. */
  #isBlock = false;

  /** Whether the next character, which is given, is outside code. */
  isProse(next: string): boolean {
    if (this.#run && this.#run.character !== next) this.#endRun(this.#run, next);
    return !this.#opening && !this.#run;
  }

  /** Follows `isProse` for the same character. */
  add(character: string): void {
    if (character === '\n') {
      // Inline code ends with its paragraph, closed or not.
      if (this.#opening && this.#opening.length >= 3) this.#isBlock = true;
      else if (this.isLineStart) this.#opening = undefined;
      this.isLineStart = true;
    } else if (character > ' ') {
      if (this.#run) this.#run.length++;
      else if (character === '`' || (character === '~' && this.isLineStart)) {
        this.#run = { character, length: 1, startsLine: this.isLineStart };
      }
      this.isLineStart = false;
    }
  }

  #endRun(run: Run, next: string): void {
    const opening = this.#opening;
    this.#run = undefined;
    if (!opening) {
      if (run.character === '`' || run.length >= 3) this.#opening = run;
      return;
    }
    const closes = this.#isBlock
      ? run.startsLine && next <= ' ' && run.length >= opening.length
      : run.length === opening.length;
    if (!closes || run.character !== opening.character) return;
    this.#opening = undefined;
    this.#isBlock = false;
  }
}
