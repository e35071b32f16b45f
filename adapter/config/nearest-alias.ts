import { distance } from 'fastest-levenshtein';
import { isOpenAiName, letters, words } from './model-names.js';
import type { Model } from './provider-schema.js';

/** An alias, with the other names that its model goes by where those are known. */
export interface NamedAlias {
  alias: string;
  model?: Pick<Model, 'upstream' | 'displayName'>;
}

/** What tells the builds of one model apart: a tag, a date, a file's ending. */
const BUILD = /[:@].*$|[-_. ](latest|gguf|20\d\d-?\d\d-?\d\d)$/;
/** Anything shorter is part of too many names to point at one. */
const SHORTEST_PART = 4;

/** The alias that the user most likely meant by a name that is not one, if it looks like any. */
export function nearestAlias(typed: string, aliases: readonly NamedAlias[]): string | undefined {
  const name = typed.normalize('NFKC').trim().toLowerCase();
  const alike = aliases.flatMap((entry) => {
    const rank = likeness(name, entry);
    return rank === -1 ? [] : [{ alias: entry.alias, rank, slips: distance(name, entry.alias.toLowerCase()) }];
  });
  return alike.sort((a, b) => a.rank - b.rank || a.slips - b.slips)[0]?.alias;
}

/** The first way in which a name is like an alias, from the surest on. -1 if there is none. */
function likeness(name: string, { alias, model }: NamedAlias): number {
  const whole = alias.toLowerCase();
  if (letters(name) === letters(whole)) return 0;
  if (isOpenAiName(name)) return -1;

  const known = [whole, model?.upstream, model?.displayName].flatMap((text) => spellings(text?.toLowerCase() ?? ''));
  const typed = spellings(name);
  const any = (test: (a: string, b: string) => boolean): boolean => typed.some((a) => known.some((b) => test(a, b)));
  const prefix = name.slice(0, name.indexOf('/') + 1);
  return [
    false,
    known.some((text) => letters(text) === letters(name)),
    any((a, b) => letters(a) === letters(b)),
    any(isSlip) || (prefix !== '' && distance(name, whole) <= 2),
    any((a, b) => isPart(a, b) || isPart(b, a)),
    prefix !== '' && whole.startsWith(prefix),
  ].indexOf(true);
}

/** A name with and without its prefixes, and each of those with and without its build. */
function spellings(name: string): string[] {
  const bare = [name, name.slice(name.indexOf('/') + 1), name.slice(name.lastIndexOf('/') + 1)];
  return [...new Set(bare.flatMap((text) => [text, text.replace(BUILD, '')]))].filter((text) => letters(text) !== '');
}

function isSlip(a: string, b: string): boolean {
  const [first, second] = [letters(a), letters(b)];
  const length = Math.min(first.length, second.length);
  // Two letters that have changed places count as two slips.
  const isShuffled = (): boolean => [...first].sort().join() === [...second].sort().join();
  return length >= SHORTEST_PART && distance(first, second) <= (length >= 7 || isShuffled() ? 2 : 1);
}

/** Whether every word of `part` is in `whole`, in any order: "sonnet" or "4.5 sonnet" in "claude-sonnet-4-5". */
function isPart(part: string, whole: string): boolean {
  const all = words(whole);
  return part.replace(/\P{L}/gu, '').length >= SHORTEST_PART && words(part).every((word) => all.includes(word));
}
