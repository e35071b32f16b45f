// What can be told of a model's name without loading the config.

import { readFileSync, statSync } from 'node:fs';

export const MAX_CONFIG_BYTES = 4 * 2 ** 20;
/** A key with a slash in it and an object for its value, or the first key under "models". */
const ALIAS_KEY = /"([^"\s]+\/[^"\s]+)"\s*:?\s*\{|"models"\s*:\s*\{\s*"([^"\s]+)"/g;

/** A native chat may use one of these that is not in its catalog, while a provider serves the same model. */
export function isOpenAiName(name: string): boolean {
  return /^((chat)?gpt-(\d|image|audio|realtime)|o\d|codex-|computer-use-|ft:)[\w.:-]*$/.test(name);
}

export function words(name: string): string[] {
  return name.match(/\p{L}+|\p{N}+/gu) ?? [];
}

/** A name without its punctuation and white space. */
export function letters(name: string): string {
  return words(name).join('');
}

/** The aliases that can be made out in a config that does not load. The edit that broke it may have added one. */
export function writtenAliases(configFile: string): string[] {
  return [...configText(configFile).matchAll(ALIAS_KEY)].map(([, withSlash, first]) => withSlash ?? first ?? '');
}

/** Empty if the file cannot be read. */
export function configText(file: string): string {
  try {
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MAX_CONFIG_BYTES ? readFileSync(file, 'utf8') : '';
  } catch {
    return '';
  }
}
