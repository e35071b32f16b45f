import type { PlainCall, ToolMap } from '../tools/tool-map.js';
import { type Opening, openingLength, openingOf } from './call-opening.js';
import { type HeldMarkup, judgeMarkup, unclearCall } from './judge-markup.js';
import { type LeadIn, leadInLength, leadInOf } from './lead-in.js';
import { MarkdownCode } from './markdown-code.js';

/** Harmony's call, where the server has taken out the special tokens and left the words between them. */
const strippedHarmony =
  /assistant(?:commentary|analysis) to=functions\.[\w-]+ ?(?:json|code|commentary)*\s*\{[^]*\}\s*$/;

/** How much of the text that has been passed on is kept. */
const keptLength = 2000;

/** Streams an answer's text up to where a call seems to begin, and holds the rest back until the answer is whole. */
export class WrittenCalls {
  readonly #tools: ToolMap;
  readonly #names: string[];
  readonly #onText: (delta: string) => void;
  readonly #code = new MarkdownCode();
  /** The end of what has been passed on. */
  #shown = '';
  /** What has not, in the deltas in which it came. */
  #deltas: string[] = [];
  #markup: Omit<HeldMarkup, 'text'> | undefined;

  constructor(tools: ToolMap, onText: (delta: string) => void) {
    this.#tools = tools;
    this.#names = tools.names;
    this.#onText = onText;
  }

  add(delta: string): void {
    if (this.#names.length === 0) return this.#onText(delta);
    if (this.#markup) return void this.#deltas.push(delta);
    const text = this.#deltas.length === 0 ? delta : this.#deltas.join('') + delta;
    const length = this.#scan(text, false);
    if (length === text.length && this.#deltas.length === 0) return this.#show(delta);
    if (delta !== '') this.#deltas.push(delta);
    this.#release(length);
  }

  end(): PlainCall[] {
    if (!this.#markup) this.#release(this.#scan(this.#deltas.join(''), true));
    const text = this.#deltas.join('');
    const calls = this.#markup && judgeMarkup({ ...this.#markup, text }, this.#tools);
    this.#markup = undefined;
    if (calls) this.#deltas = [];
    else this.#release(text.length);

    const stripped = calls ? undefined : strippedHarmony.exec(this.#shown.slice(-keptLength))?.[0];
    if (stripped) throw unclearCall('the server has taken the special tokens out of it', stripped);
    return calls ?? [];
  }

  /** How much of the text is ordinary. Each choice rests only on the text, so it is the same however that is split. */
  #scan(text: string, isWhole: boolean): number {
    const code = this.#code;
    for (let at = 0; at < text.length; at++) {
      const character = text.charAt(at);
      const mayOpen =
        character === '<' || character === '[' || character === '{' || (code.isLineStart && character > ' ');
      if (code.isProse(character) && mayOpen && this.#stopsAt(text, at, isWhole)) return at;
      code.add(character);
    }
    return text.length;
  }

  #stopsAt(text: string, at: number, isWhole: boolean): boolean {
    const start = text.slice(at, at + openingLength);
    const before = (length: number): string =>
      (this.#shown.slice(-length) + text.slice(Math.max(0, at - length), at)).slice(-length);
    const standsApart = this.#code.isLineStart || (start.startsWith('{') && /[.!。] ?$/.test(before(2)));
    const opening = openingOf(start, isWhole || start.length === openingLength, standsApart, this.#names);
    if (!opening) return false;
    const leadIn = leadInOf(before(leadInLength));
    if (!mayBeCall(opening, leadIn, start)) return false;
    if (opening !== 'maybe') this.#markup = { opening, leadIn };
    return true;
  }

  #release(length: number): void {
    const deltas = this.#deltas;
    this.#deltas = [];
    for (const delta of deltas) {
      if (length > 0) this.#show(delta.slice(0, length));
      if (length < delta.length) this.#deltas.push(delta.slice(Math.max(0, length)));
      length -= delta.length;
    }
  }

  #show(delta: string): void {
    this.#shown += delta;
    if (this.#shown.length > 2 * keptLength) this.#shown = this.#shown.slice(-keptLength);
    this.#onText(delta);
  }
}

/** The less a start is like a template's own markup, the plainer the words before it must be. */
function mayBeCall(opening: Opening, leadIn: LeadIn, start: string): boolean {
  if (leadIn === 'none' || leadIn === 'announced') return true;
  if (leadIn === 'example' || start.startsWith('`')) return false;
  return leadIn === 'remark' || (opening !== 'bare' && /^[<[]/.test(start));
}
