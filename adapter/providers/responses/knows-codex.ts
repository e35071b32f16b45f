import type { Provider } from '../../config/provider-schema.js';

/**
 * Whether a provider is known to take the tools and items that are Codex's own. Other servers of the Responses API drop
 * those without a word, which leaves the model with no MCP tools, no `apply_patch` or no task.
 */
export function knowsCodex({ type, toolFormat, remoteModels, baseUrl }: Provider): boolean {
  if (type !== 'responses') return type === 'codex';
  if (toolFormat) return toolFormat === 'native';
  return remoteModels === true || /(^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname);
}
