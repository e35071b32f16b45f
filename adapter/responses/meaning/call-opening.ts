import { markupOpening } from './markups.js';
import { argumentKeys, callKeys } from './read-calls.js';

/**
 * How a call begins: in a template's own `markup`, as `bare` JSON or Python that could also be an answer, or as either
 * inside a fence. With `maybe`, only more text can tell.
 */
export type Opening = 'markup' | 'bare' | 'fenced' | 'maybe';

/** No more than this is held back to tell whether a call begins. */
export const openingLength = 200;

/** A start that is recognised while it is still arriving. Each part is a pattern whose own starts match it too. */
class Start {
  readonly whole: RegExp;
  readonly begun: RegExp;

  constructor(...forms: string[][]) {
    this.whole = new RegExp(`^(?:${forms.map((parts) => parts.join('')).join('|')})`);
    this.begun = new RegExp(`^(?:${forms.map((parts) => parts.map((part) => `(?:${part}|$)`).join('')).join('|')})$`);
  }
}

const space = String.raw`\s*`;
const word = String.raw`[\w.:-]+`;
const spell = (text: string): string[] => [...text].map((one) => one.replace(/[^\w\s"'=<>:`]/, '\\$&'));
const firstKey = (key: string[]): string[] => [String.raw`\[?`, space, String.raw`\{`, space, `["']`, ...key, `["']`];
const firstValue = (key: string): string[] => [...firstKey(spell(key)), space, ':', space, `["']`];

const bare = new Start(
  // Many a record has a name, a type or an id, so what follows must be a call's too.
  ...argumentKeys.map((key) => [...firstValue('name'), word, `["']`, space, ',', space, `["']`, ...spell(key), `["']`]),
  ...['function', 'tool_'].map((type) => [...firstValue('type'), ...spell(type)]),
  [...firstValue('id'), ...spell('call')],
  ...callKeys.filter((key) => !/^(name|type|id|index|input)$/.test(key)).map((key) => firstKey(spell(key))),
  [String.raw`\[`, space, word, String.raw`\(`, space, String.raw`\w*`, '[=)]'],
);
const fence = new Start(
  ...['', 'json', 'xml', 'tool_call', 'tool_code'].map((language) => [...spell('```' + language), ' *', '\r?', '\n']),
);
const otherStarts = ['to=functions.', 'functools[', 'print(default_api.'];

/** A tag that has not ended, and may yet be one of a call. */
const unfinishedTag =
  /^(<[\w:|｜▁]{0,60}( [\w|｜]{0,15})?|<tools>\s{0,8}|<\|(channel|start|open)\|>\w{0,12}( t?o?)?|\[[A-Z_]{0,12})$/;
/** After a tag that is only being named comes a word or a stop, as in "<tool_call> tags hold JSON". */
const mention = /^[^>\]]*[>\]](?:[,.:;)]| [a-z]+[ ,.])/;
const mentionLength = 80;

/**
 * Whether a call begins with a text, of which there is no more if it `isWhole`.
 * A bare call `standsApart` from any sentence. `names` are those of the declared tools.
 */
export function openingOf(text: string, isWhole: boolean, standsApart: boolean, names: string[]): Opening | undefined {
  const opening = tagOpening(text, isWhole, names) ?? (standsApart ? lineOpening(text, isWhole, names) : undefined);
  return opening === 'maybe' && isWhole ? undefined : opening;
}

function tagOpening(text: string, isWhole: boolean, names: string[]): Opening | undefined {
  if (!text.startsWith('<') && !text.startsWith('[')) return undefined;
  markupOpening.lastIndex = 0;
  if (markupOpening.test(text) || names.some((name) => name.includes('_') && isTagOf(name, text))) {
    if (mention.test(text.slice(0, mentionLength))) return undefined;
    return text.length < mentionLength && !isWhole ? 'maybe' : 'markup';
  }
  return unfinishedTag.test(text) ? 'maybe' : undefined;
}

function lineOpening(text: string, isWhole: boolean, names: string[]): Opening | undefined {
  if (text.startsWith('`')) {
    const fenced = fence.whole.exec(text)?.[0];
    if (!fenced) return fence.begun.test(text) ? 'maybe' : undefined;
    const inner = text.slice(fenced.length).trimStart();
    const opening = inner.startsWith('`') ? undefined : openingOf(inner, isWhole, true, names);
    return opening && (opening === 'maybe' ? opening : 'fenced');
  }
  if (text.startsWith('{') || text.startsWith('[')) {
    const name = /^\[?\s*\{\s*"name"\s*:\s*"([\w-]+)"/.exec(text)?.[1];
    if (bare.whole.test(text) || (name && names.includes(name))) return 'bare';
    return bare.begun.test(text) ? 'maybe' : undefined;
  }
  if (otherStarts.some((start) => text.startsWith(start))) return 'markup';
  return otherStarts.some((start) => start.startsWith(text)) ? 'maybe' : namedOpening(text, names);
}

/** Some agents taught models to use a tool's name as a tag. */
function isTagOf(name: string, text: string): boolean {
  return text.startsWith('<') && text.startsWith(name, 1) && /[> ]/.test(text.charAt(name.length + 1));
}

/** A declared tool's name, then its arguments: what is left of many a markup without its special tokens. */
function namedOpening(text: string, names: string[]): Opening | undefined {
  const prefix = ['functions.', 'call:'].find((one) => text.startsWith(one) || one.startsWith(text)) ?? '';
  const rest = text.slice(prefix.length);
  for (const name of names) {
    if (name.startsWith(rest)) return 'maybe';
    if (!rest.startsWith(name)) continue;
    const after = rest.slice(name.length);
    if (/^(\(\s*\w*[=)]|(:\d+)?\s*\{|\[A)/.test(after)) return 'bare';
    if (/^(\(\s*\w*|(:\d*)?\s*|\[)$/.test(after)) return 'maybe';
  }
  return undefined;
}
