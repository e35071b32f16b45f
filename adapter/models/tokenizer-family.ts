import { findAlias } from '../config/aliases.js';
import type { Config } from '../config/config-schema.js';
import { typeOf } from '../providers/provider-types.js';

export const CLAUDE = 'claude';
const OPENAI = 'openai';

/** Which models count tokens alike, judged by the provider's name for one, such as `Qwen/Qwen3-32B` or `qwen3:8b`. */
export function tokenizerFamily(config: Pick<Config, 'providers'>, slug: string): string {
  const alias = findAlias(config, slug);
  // A slug that is no alias is a native model, which a sub-agent may run on.
  if (alias === undefined || typeOf(alias.provider).servesNative) return OPENAI;

  const name = alias.model.upstream.toLowerCase();
  if (/claude|\b(opus|sonnet|haiku)\b/.test(name)) return CLAUDE;
  const stem = /[a-z]+/.exec(name.slice(name.lastIndexOf('/') + 1))?.[0] ?? name;
  return ['gpt', 'chatgpt', 'codex', 'o'].includes(stem) ? OPENAI : stem;
}
