import type { Provider } from '../config/provider-schema.js';
import { anthropicProtocol } from './anthropic/protocol.js';
import { chatCompletionsProtocol } from './chat-completions/protocol.js';
import { ollamaProtocol } from './ollama/protocol.js';
import type { Protocol } from './protocol.js';
import { responsesProtocol } from './responses/protocol.js';

export const protocols: Record<Provider['type'], Protocol> = {
  responses: responsesProtocol,
  codex: responsesProtocol,
  anthropic: anthropicProtocol,
  'chat-completions': chatCompletionsProtocol,
  ollama: ollamaProtocol,
};
