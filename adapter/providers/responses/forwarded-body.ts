import { inRoleTags } from '../../responses/history/conversation.js';
import { partsOf, textOf } from '../../responses/history/parts.js';
import { leadingInstructions } from '../../responses/history/prompt-text.js';
import { type Item, type ItemOf, type ResponsesRequest, textMessage } from '../../responses/request.js';
import type { ToolMap } from '../../responses/tools/tool-map.js';
import type { Exchange } from '../kit/exchange.js';
import { outputLimit } from '../kit/translation/common-quirks.js';
import { plainTools } from '../kit/translation/translated-request.js';
import { noNulls, oneSystemMessage, takesFunctionsOnly } from './quirks.js';

export function forwardedBody(exchange: Exchange): ResponsesRequest {
  const { request, knowsCodex, model, tools, quirks } = exchange;
  const body = { ...request, model: model.upstream, stream: true, max_output_tokens: outputLimit(exchange) };
  // The picker has to name an effort even for a model that offers none.
  if (body.reasoning?.effort === 'none' && !model.reasoningEfforts?.includes('none')) {
    body.reasoning = { ...body.reasoning, effort: undefined };
  }
  if (takesFunctionsOnly(exchange)) {
    const { functions, choice } = plainTools(exchange);
    body.tools = functions.map((plain) => ({ type: 'function', ...plain, strict: false }));
    body.tool_choice &&= typeof choice === 'string' ? choice : { type: 'function', ...choice };
    body.input = body.input.map((item) => asFunctionItem(item, tools()));
  }
  // Compaction sends a choice among no tools, which vLLM and others refuse.
  if (!body.tools?.length) delete body.tool_choice;
  const isPlain = !knowsCodex;
  if (isPlain || quirks.has(oneSystemMessage)) Object.assign(body, withOneSystemMessage(body));
  return isPlain || quirks.has(noNulls) ? { ...withoutNulls(body), input: body.input.map(withoutNulls) } : body;
}

/** Some templates refuse a `developer` message or a second `system` one, and some of Ollama's drop it without a word. */
function withOneSystemMessage({ instructions, input }: ResponsesRequest): Partial<ResponsesRequest> {
  const wordsOf = (item: Item): string => textOf(partsOf((item as ItemOf<'message'>).content));
  const leading = leadingInstructions(input);
  const rest = input.slice(leading.length).map((item) => {
    if (item.type !== 'message' || item.role === 'user' || item.role === 'assistant') return item;
    return textMessage('user', inRoleTags(item.role, wordsOf(item)));
  });
  const system = [instructions, ...leading.map(wordsOf)].filter(Boolean).join('\n\n');
  return instructions || !system
    ? { instructions: system || undefined, input: rest }
    : { input: [textMessage('system', system), ...rest] };
}

function withoutNulls<Fields extends object>(fields: Fields): Fields {
  if (!Object.values(fields).includes(null)) return fields;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)) as Fields;
}

function asFunctionItem(item: Item, tools: ToolMap): Item {
  if (item.type === 'function_call' || item.type === 'custom_tool_call') {
    const { input, ...call } = tools.flatten(item);
    return { type: 'function_call', ...call };
  }
  if (item.type === 'function_call_output' || item.type === 'custom_tool_call_output') {
    return { type: 'function_call_output', call_id: item.call_id, output: item.output };
  }
  return item;
}
