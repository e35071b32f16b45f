import type { ChatCompletionCreateParamsStreaming } from 'openai/resources/chat/completions';
import type { ReasoningEffort } from 'openai/resources/shared';
import type { Exchange } from '../kit/exchange.js';
import { httpUpstream } from '../kit/http/http-upstream.js';
import type { Protocol } from '../kit/http/protocol.js';
import type { Upstream } from '../kit/provider-type.js';
import { historyQuirks, noOutputSchema, simpleSchemas } from '../kit/translation/common-quirks.js';
import { translateRequest } from '../kit/translation/translated-request.js';
import { ChunkReader } from './chunk-reader.js';
import * as known from './quirks.js';
import { toChatMessages } from './to-chat-messages.js';

export const chatCompletionsProtocol: Protocol = {
  path: '/chat/completions',
  quirks: [...Object.values(known), simpleSchemas, noOutputSchema, ...historyQuirks],
  body: chatBody,
  reader: (exchange) => new ChunkReader(exchange),
};

export const open = (): Upstream => httpUpstream(chatCompletionsProtocol);

/** Settings that equal the default are left out, since each one is refused by some server. */
function chatBody(exchange: Exchange): ChatCompletionCreateParamsStreaming {
  const { request, model, quirks } = exchange;
  const { system, turns, functions, choice, effort, output, maxTokens } = translateRequest(exchange);
  const body: ChatCompletionCreateParamsStreaming = {
    model: model.upstream,
    stream: true,
    stream_options: quirks.has(known.noStreamOptions) ? undefined : { include_usage: true },
    messages: toChatMessages({ system, turns }, quirks),
    reasoning_effort: quirks.has(known.noEffort) ? undefined : (effort as ReasoningEffort | undefined),
    response_format: output && { type: 'json_schema', json_schema: output },
    [quirks.has(known.newerLimitName) ? 'max_completion_tokens' : 'max_tokens']: maxTokens,
    temperature: request.temperature,
    top_p: request.top_p,
  };
  // Through OpenRouter, Claude caches nothing unless asked, and each step would cost the whole history at full price.
  if (/^~?anthropic\//.test(model.upstream) && !quirks.has(known.noCacheSetting)) {
    Object.assign(body, { cache_control: { type: 'ephemeral' } });
  }
  if (functions.length > 0) {
    body.tools = functions.map((plain) => ({ type: 'function', function: plain }));
    if (choice !== 'auto')
      body.tool_choice = typeof choice === 'object' ? { type: 'function', function: choice } : choice;
    if (request.parallel_tool_calls === false && !quirks.has(known.noParallelSetting)) body.parallel_tool_calls = false;
  }
  return body;
}
