import type { JsonObject } from '../../base/json.js';
import { type RequestView, type ShownTool, toolName } from '../script/model-request.js';
import type { Action, Reply } from '../script/replies.js';
import { DEFAULT_USAGE, type Dialect, namedEvent, Refusal, SEARCH_NAME, shownTool } from './dialect.js';
import { plainCall } from './plain-functions.js';

export const responses: Dialect = {
  path: '/responses',
  credential: { header: 'authorization', prefix: 'Bearer ' },
  read: readResponsesRequest,
  write: writeResponsesEvents,
  errorBody: (message) => ({ error: { type: 'invalid_request_error', message } }),
};

interface Tool extends JsonObject {
  type: string;
  name?: string;
  tools?: Tool[];
}

type Content = string | { type: string; text?: string; encrypted_content?: string }[];

interface Item {
  type?: string;
  id?: string;
  role?: string;
  name?: string;
  call_id?: string;
  content?: Content;
  output?: Content;
  tools?: Tool[];
}

interface Body {
  model?: string;
  stream?: boolean;
  instructions?: string;
  input?: Item[];
  tools?: Tool[];
  reasoning?: { effort?: string };
}

const OUTPUT_OF_CALL: Record<string, string> = {
  function_call: 'function_call_output',
  custom_tool_call: 'custom_tool_call_output',
  tool_search_call: 'tool_search_output',
};

const ID_PREFIX: Record<string, string> = {
  message: 'msg',
  reasoning: 'rs',
  function_call: 'fc',
  custom_tool_call: 'ctc',
};

const KINDS: Record<string, ShownTool['kind']> = { function: 'function', custom: 'freeform', tool_search: 'search' };

function readResponsesRequest(json: JsonObject): RequestView {
  const { model, stream, instructions, input, tools = [], reasoning } = json as Body;
  if (typeof model !== 'string') throw new Refusal('"model" is missing');
  if (!Array.isArray(input)) throw new Refusal('"input" is not a list');
  if (stream !== true) throw new Refusal('"stream" is not true');
  checkPairs(input);
  input.forEach(checkId);

  return {
    model,
    effort: reasoning?.effort,
    // Responses Lite declares tools in an input item, and a tool search adds those that it found.
    tools: [...tools, ...input.flatMap((item) => item.tools ?? [])].flatMap((tool) => flatten(tool)),
    messages: [
      ...(instructions ? [{ role: 'developer', text: instructions }] : []),
      ...input
        .filter((item) => item.type !== 'reasoning' && item.content !== undefined)
        .map((item) => ({ role: item.role ?? 'user', text: textOf(item.content) })),
    ],
    results: input.filter((item) => item.output !== undefined).map((item) => textOf(item.output)),
  };
}

function checkPairs(input: Item[]): void {
  const open = new Map<string | undefined, string>();
  for (const { type = 'message', call_id: id, name } of input) {
    const output = OUTPUT_OF_CALL[type];
    if (output) {
      if (open.has(id)) throw new Refusal(`the call id ${id} is used twice`);
      open.set(id, output);
    } else if (open.get(id) === type) {
      open.delete(id);
    } else if (Object.values(OUTPUT_OF_CALL).includes(type) && (id !== undefined || name === undefined)) {
      // An output with a name and no call id is how the engine delivers an automation's message.
      throw new Refusal(`the ${type} for ${id} follows no call`);
    }
  }
  for (const [id, output] of open) throw new Refusal(`the call ${id} has no ${output}`);
}

function checkId({ type = 'message', id }: Item): void {
  const prefix = ID_PREFIX[type];
  if (prefix && id && !id.startsWith(prefix))
    throw new Refusal(`the id ${id} of a ${type} does not begin with ${prefix}`);
}

function flatten(tool: Tool, namespace?: string): ShownTool[] {
  if (tool.type === 'namespace') return (tool.tools ?? []).flatMap((member) => flatten(member, tool.name));
  return [{ name: tool.name ?? tool.type, namespace, kind: KINDS[tool.type] ?? 'hosted', declaration: tool }];
}

const textOf = (content: Content = ''): string =>
  typeof content === 'string'
    ? content
    : content.map((part) => part.text ?? part.encrypted_content ?? `[${part.type}]`).join('\n');

interface Event extends JsonObject {
  type: string;
}

function writeResponsesEvents(reply: Reply, request: RequestView, id: string): string[] {
  const { input, output, cached = 0 } = reply.usage ?? DEFAULT_USAGE;
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: input + output,
  };
  const events: Event[] = [
    { type: 'response.created', response: { id: `resp_${id}` } },
    ...reply.actions.flatMap((action, index) =>
      eventsOf(action, request, `${id}_${index}`).map((event) => ({ ...event, output_index: index })),
    ),
    { type: 'response.completed', response: { id: `resp_${id}`, usage } },
  ];
  return events.map(namedEvent);
}

function eventsOf(action: Action, request: RequestView, id: string): Event[] {
  switch (action.type) {
    case 'text': {
      const item = { type: 'message', id: `msg_${id}`, role: 'assistant', content: [] };
      return [
        added(item),
        ...action.deltas.map((delta) => ({
          type: 'response.output_text.delta',
          item_id: item.id,
          content_index: 0,
          delta,
        })),
        done({ ...item, content: [{ type: 'output_text', text: action.deltas.join('') }] }),
      ];
    }
    case 'reasoning': {
      const item = { type: 'reasoning', id: `rs_${id}`, summary: [] };
      return [
        added(item),
        { type: 'response.reasoning_summary_text.delta', item_id: item.id, summary_index: 0, delta: action.text },
        done({ ...item, summary: [{ type: 'summary_text', text: action.text }], encrypted_content: action.signature }),
      ];
    }
    case 'call':
      return whole(callItem(action, request, id));
    case 'search':
      return whole(searchItem(action.query, request, id));
    case 'item':
      return whole(action.item);
  }
}

function callItem(action: Action & { type: 'call' }, request: RequestView, id: string): JsonObject {
  if (request.tools.every(({ kind, namespace }) => kind === 'function' && namespace === undefined)) {
    const { name, fragments } = plainCall(action, request);
    return { type: 'function_call', id: `fc_${id}`, call_id: `call_${id}`, name, arguments: fragments.join('') };
  }
  const { tool, input } = action;
  // A bare name finds its tool in any namespace, since releases move tools into and between them.
  const { name, namespace, kind } = shownTool(request, tool, (shown) => [toolName(shown), shown.name].includes(tool));
  const call = { call_id: `call_${id}`, namespace, name };
  const text = typeof input === 'string' ? input : JSON.stringify(input);
  return kind === 'freeform'
    ? { type: 'custom_tool_call', id: `ctc_${id}`, ...call, input: text }
    : { type: 'function_call', id: `fc_${id}`, ...call, arguments: text };
}

function searchItem(query: string, request: RequestView, id: string): JsonObject {
  const tool = shownTool(request, 'tool_search', ({ name }) => SEARCH_NAME.test(name));
  if (tool.kind === 'function') return callItem({ type: 'call', tool: toolName(tool), input: { query } }, request, id);
  return {
    type: 'tool_search_call',
    id: `tsc_${id}`,
    call_id: `call_${id}`,
    execution: 'client',
    status: 'completed',
    arguments: { query },
  };
}

const added = (item: JsonObject): Event => ({ type: 'response.output_item.added', item });
const done = (item: JsonObject): Event => ({ type: 'response.output_item.done', item });
const whole = (item: JsonObject): Event[] => [added(item), done(item)];
