import type { JsonObject } from '../base/json.js';
import { type Conversation, toConversation } from '../responses/history/conversation.js';
import { plainTools, type PlainTools } from './plain-tools.js';
import type { Exchange } from './protocol.js';
import { noOutputSchema, outputLimit } from './quirk.js';

/** What both translators need to know of a request, in terms that belong to neither. */
export interface TranslatedRequest extends Conversation, PlainTools {
  /** Undefined for a model that offers no efforts. */
  effort: string | undefined;
  output: { name: string; strict?: boolean; schema: JsonObject } | undefined;
  maxTokens: number | undefined;
}

export function translateRequest(exchange: Exchange): TranslatedRequest {
  const { request, model, tools, quirks } = exchange;
  const conversation = toConversation(request, tools());
  const { type, name = 'output', strict, schema } = request.text?.format ?? {};
  const hasSchema = schema !== undefined && !quirks.has(noOutputSchema);
  if (!hasSchema && type?.startsWith('json')) {
    const shape = schema ? ` It must match this schema: ${JSON.stringify(schema)}` : '';
    conversation.system.push(`Your final answer must be one JSON value and nothing else.${shape}`);
  }

  return {
    ...conversation,
    ...plainTools(exchange),
    effort: model.reasoningEfforts?.length ? request.reasoning?.effort : undefined,
    output: hasSchema ? { name, strict, schema } : undefined,
    maxTokens: outputLimit(exchange),
  };
}
