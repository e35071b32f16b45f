import { digest } from '../../base/digest.js';

export interface DeclaredName {
  /** The name that the model was shown. */
  shown: string;
  name: string;
  namespace: string | undefined;
}

/** What templates put before a name: Harmony's and Kimi's `functions.`, Gemini's `default_api:`, Gemma's `call:`. */
const before = /^(?:\[TOOL_CALLS\]|<\|?\w+\|?>|to=|<?function=|(?:functions?|tools?|default_api|call)[.:/]+|[\s"'`])+/i;
/** What they put after it: the next special token, a closing tag, or Kimi's count of calls. */
const after = /<[|｜/]|\[ARGS\]|:\d+\s*$|\(\)\s*$|["'`>]\s*$/;
/** Harmony's words after a name, where the server has taken out the tokens between them. */
const channel = /\.?(?:commentary|analysis|json)+$/;

/** No tool has a name this long, with any debris. */
const maxLength = 300;

export function withoutDebris(name: string): string {
  const [stem = ''] = name.slice(0, maxLength).replace(before, '').split(after);
  return stem.trim();
}

/** The shown name of the one tool that a model means. Undefined where it could mean none, or several. */
export function meantName(written: string, declared: DeclaredName[]): string | undefined {
  const stem = withoutDebris(written);
  const letters = lettersOf(stem);
  if (letters === '') return undefined;
  const unchannelled = letters.replace(channel, '');
  // From the closest likeness to the loosest. The first that any tool has decides.
  const likenesses: ((tool: DeclaredName) => boolean)[] = [
    ({ shown }) => shown === stem,
    ({ shown, name, namespace = '' }) => [shown, namespace + name].map(lettersOf).includes(letters),
    ({ name, namespace = '' }) => [name, namespace.replace(/^mcp__/, '') + name].map(lettersOf).includes(letters),
    ({ shown }) => unchannelled !== '' && lettersOf(shown) === unchannelled,
  ];
  for (const isLike of likenesses) {
    const [first, second] = declared.filter(isLike);
    if (first) return second ? undefined : first.shown;
  }
  return undefined;
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[\s_.:/-]/g, '');
}

/** What Anthropic, OpenAI and Gemini all accept as a name. */
export const isPortable = (name: string): boolean => /^[A-Za-z_][\w-]{0,63}$/.test(name);

/** Gives each thing a distinct portable name: the one that it wants where possible, and the same on every request. */
export class NameTable {
  readonly #names = new Map<string, string>();
  readonly #taken = new Set<string>();

  nameFor(wanted: string, identity = wanted): string {
    let name = this.#names.get(identity);
    if (name !== undefined) return name;

    name = wanted;
    while (!isPortable(name) || this.#taken.has(name)) {
      // The end of a long name tells tools apart. Its start is a namespace that they share.
      const stem = wanted.replace(/[^\w-]/g, '_').slice(-54);
      name = `${/^[A-Za-z_]/.test(stem) ? '' : '_'}${stem}_${digest(identity + name, 8)}`;
    }
    this.#names.set(identity, name);
    this.#taken.add(name);
    return name;
  }
}
