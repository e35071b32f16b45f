import type { Model } from '../../config/provider-schema.js';

/**
 * Ollama sets memory aside for the whole window when it loads a model, so a model's full length is no safe default.
 * This is the least in which Codex has room to work.
 */
export const OLLAMA_WINDOW = 32_768;

/** The window that Ollama is asked for, and that the engine is told of. Ollama lowers it to the model's own length. */
export function ollamaWindow({ contextWindow }: Model): number {
  return contextWindow ?? OLLAMA_WINDOW;
}
