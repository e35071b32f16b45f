import { simpleSchema } from '../../responses/tools/simple-schema.js';
import type { PlainFunction } from '../../responses/tools/tool-map.js';
import { type CallFragment, ChunkReader } from '../chat-completions/chunk-reader.js';
import type { Exchange, Quirk } from '../kit/exchange.js';
import { httpUpstream } from '../kit/http/http-upstream.js';
import type { Protocol, StreamReader } from '../kit/http/protocol.js';
import { parseEvent } from '../kit/provider-failure.js';
import type { Upstream } from '../kit/provider-type.js';
import { historyQuirks, noOutputSchema, simpleSchemas } from '../kit/translation/common-quirks.js';
import { type TranslatedRequest, translateRequest } from '../kit/translation/translated-request.js';
import { toOllamaMessages } from './to-ollama-messages.js';

const noThinking: Quirk = { name: 'no_thinking', sign: /does not support thinking/ };

/** Older releases take a level only for gpt-oss, and know fewer levels. */
const noThinkingLevels: Quirk = { name: 'no_thinking_levels', sign: /think value/ };

const nearestLevel: Record<string, string | undefined> = { minimal: 'low', xhigh: 'high', ultra: 'max' };

const ollamaProtocol: Protocol = {
  path: '/api/chat',
  jsonLines: true,
  quirks: [noThinking, noThinkingLevels, simpleSchemas, ...historyQuirks],
  body: ollamaBody,
  reader: lineReader,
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

interface Line {
  message?: { content?: string; thinking?: string; tool_calls?: CallFragment[] | null };
  done?: boolean;
  done_reason?: string;
  /** The whole prompt, also where most of it was cached. */
  prompt_eval_count?: number;
  eval_count?: number;
  error?: unknown;
}

/** Reads each line of Ollama's stream as the Chat Completions chunk that says the same. */
function lineReader(exchange: Exchange): StreamReader {
  const chunks = new ChunkReader(exchange);
  let index = 0;
  return {
    read(data) {
      const line: Line = parseEvent(exchange.provider, data);
      const { content, thinking, tool_calls } = line.message ?? {};
      // Each call comes whole. Older releases give them no id, and all the same index.
      const calls = tool_calls?.map((call) => ({ ...call, index: index++ }));
      const delta = { content, reasoning_content: thinking, tool_calls: calls };
      if (!line.done) return chunks.take({ choices: [{ delta }], error: line.error });

      chunks.take({
        choices: [{ delta, finish_reason: finishReason(exchange, line) }],
        usage: { prompt_tokens: line.prompt_eval_count, completion_tokens: line.eval_count },
      });
      chunks.end();
    },
  };
}

/** Ollama says `length` both at the output limit and when the window is full. Only the counts tell which. */
function finishReason({ window, wantedOutput = 0 }: Exchange, line: Line): string {
  const { done_reason, prompt_eval_count: input = 0, eval_count: output = 0 } = line;
  if (done_reason !== 'length') return done_reason || 'stop';
  return input + output >= window || output < wantedOutput ? 'model_context_window_exceeded' : 'length';
}
