import { anthropic } from './anthropic.js';
import { chat } from './chat.js';
import type { Dialect } from './dialect.js';
import { ollama } from './ollama.js';
import { responses } from './responses.js';

/** The wire protocol of each provider type. */
export const dialects = { responses, codex: responses, anthropic, 'chat-completions': chat, ollama } satisfies Record<
  string,
  Dialect
>;

export type DialectName = keyof typeof dialects;
