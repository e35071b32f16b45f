import type { Protocol } from '../protocol.js';
import { historyQuirks, noOutputSchema, simpleSchemas } from '../quirk.js';
import { messagesBody } from './messages-body.js';
import { MessagesReader } from './messages-reader.js';
import {
  alwaysThinks,
  boundThinking,
  noThinkingSetting,
  thinkingBudget,
  thinksBetweenTools,
  unsignedStep,
} from './quirks.js';

export const anthropicProtocol: Protocol = {
  path: '/messages',
  quirks: [
    ...[boundThinking, unsignedStep, thinksBetweenTools, alwaysThinks, thinkingBudget],
    ...[simpleSchemas, noOutputSchema, ...historyQuirks, noThinkingSetting],
  ],
  headers: ({ quirks }) => ({
    'anthropic-version': '2023-06-01',
    'anthropic-beta': quirks.has(boundThinking) ? 'thinking-binding-controls-2026-08-01' : undefined,
  }),
  body: messagesBody,
  reader: (exchange) => new MessagesReader(exchange),
};
