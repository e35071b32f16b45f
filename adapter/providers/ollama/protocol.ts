import { simpleSchema } from '../../responses/tools/simple-schema.js';
import type { PlainFunction } from '../../responses/tools/tool-map.js';
import type { Exchange, Quirk } from '../kit/exchange.js';
import { httpUpstream } from '../kit/http/http-upstream.js';
import type { Protocol } from '../kit/http/protocol.js';
import type { Upstream } from '../kit/provider-type.js';
import { historyQuirks, noOutputSchema, simpleSchemas } from '../kit/translation/common-quirks.js';
import { type TranslatedRequest, translateRequest } from '../kit/translation/translated-request.js';
import { LineReader } from './line-reader.js';
import { toOllamaMessages } from './to-ollama-messages.js';

const noThinking: Quirk = { name: 'no_thinking', sign: /does not support thinking/ };

/** Older releases take a level only for gpt-oss, and know fewer levels. */
const noThinkingLevels: Quirk = { name: 'no_thinking_levels', sign: /think value/ };

const nearestLevel: Record<string, string | undefined> = { minimal: 'low', xhigh: 'high', ultra: 'max' };

export const ollamaProtocol: Protocol = {
  path: '/api/chat',
  jsonLines: true,
  quirks: [noThinking, noThinkingLevels, simpleSchemas, ...historyQuirks],
  body: ollamaBody,
  reader: (exchange) => new LineReader(exchange),
};

export const open = (): Upstream => httpUpstream(ollamaProtocol);

function ollamaBody(exchange: Exchange): object {
  const { request, model, window, quirks } = exchange;
  // Ollama never shows `format` to the model, so an output schema is always asked for in words.
  const translated = translateRequest({ ...exchange, quirks: new Map([...quirks, [noOutputSchema, 1]]) });
  const { system, turns, choice, effort, maxTokens } = translated;
  const functions = callable(translated);
  // It has no setting that forces a call.
  if (functions.length > 0 && choice !== 'auto') system.push('Answer with a call of a tool.');
  const format = request.text?.format;
  return {
    model: model.upstream,
    stream: true,
    // Otherwise it drops old messages before it answers, and the start of the prompt while it answers.
    truncate: false,
    shift: false,
    options: {
      num_ctx: window,
      num_predict: maxTokens,
      temperature: request.temperature,
      top_p: request.top_p,
    },
    think: thinking(effort, quirks),
    // A model that is held to a format cannot write a call, and would answer without doing the work.
    format: functions.length === 0 && format?.type.startsWith('json') ? (format.schema ?? 'json') : undefined,
    tools: functions.length > 0 ? functions.map(toTool) : undefined,
    messages: toOllamaMessages({ system, turns }),
  };
}

function callable({ functions, choice }: TranslatedRequest): PlainFunction[] {
  if (choice === 'none') return [];
  return typeof choice === 'object' ? functions.filter(({ name }) => name === choice.name) : functions;
}

/** Ollama drops these keywords without a word, and the model would be shown a parameter that has no type. */
function toTool(plain: PlainFunction): object {
  const isLossy = /"(\$ref|oneOf|allOf)":/.test(JSON.stringify(plain.parameters));
  return { type: 'function', function: isLossy ? { ...plain, parameters: simpleSchema(plain.parameters) } : plain };
}

/** With no effort, a model thinks if it can. */
function thinking(effort: string | undefined, quirks: Exchange['quirks']): string | boolean | undefined {
  if (effort === undefined || quirks.has(noThinking)) return undefined;
  if (effort === 'none') return false;
  return quirks.has(noThinkingLevels) || (nearestLevel[effort] ?? effort);
}
