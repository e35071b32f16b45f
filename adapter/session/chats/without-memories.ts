import type { ThreadStartParams } from '#protocol/v2';
import { isObject } from '../../base/json.js';

type ChatConfig = NonNullable<ThreadStartParams['config']>;

const TABLES = new Set(['features', 'memories']);
const SWITCHES = new Set(['features.memories', 'features.memory_tool', 'memories.generate_memories']);

/**
 * A chat's own config wins over the executor's flags. With memories on, each engine would send the chats of the other
 * to its own provider.
 */
export function withoutMemories(config: ChatConfig | null | undefined): ChatConfig {
  // A whole table would replace the one that the flags made, so its keys are sent one by one.
  const entries = Object.entries(config ?? {}).flatMap(([key, value]) =>
    TABLES.has(key) && isObject(value)
      ? Object.entries(value).map(([name, inner]) => [`${key}.${name}`, inner] as const)
      : [[key, value] as const],
  );
  return Object.fromEntries(entries.filter(([key]) => !SWITCHES.has(key)));
}
