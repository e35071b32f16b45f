import { z } from 'zod';
import { isObject, type JsonObject, tryParse } from '../../base/json.js';
import type { RequestView } from '../script/model-request.js';
import type { Reply } from '../script/replies.js';
import { checked, DEFAULT_USAGE, type Dialect, Refusal, refuseRepeats } from './dialect.js';
import { functionName, functionParameters, plainCall } from './plain-functions.js';
import { responses } from './responses.js';

/** As strict as the strictest of the servers that speak it. It reasons as DeepSeek does, and signs calls as Gemini does. */
export const chat: Dialect = { ...responses, path: '/chat/completions', read: readChatRequest, write: writeChatChunks };

const part = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: z.string() }),
  z.strictObject({ type: z.literal('image_url'), image_url: z.looseObject({ url: z.string() }) }),
]);

const call = z.strictObject({
  id: z.string().min(1).max(40),
  type: z.literal('function'),
  function: z.strictObject({
    name: functionName,
    arguments: z.string().refine((text) => isObject(tryParse(text)), 'is not a JSON object'),
  }),
  extra_content: z.looseObject({}).optional(),
});

const message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('system'), content: z.string() }),
  z.strictObject({ role: z.literal('user'), content: z.union([z.string().min(1), z.array(part).min(1)]) }),
  z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: z.string() }),
  z
    .strictObject({
      role: z.literal('assistant'),
      content: z.string().nullish(),
      reasoning_content: z.string().optional(),
      tool_calls: z.array(call).min(1).optional(),
    })
    .refine(({ content, tool_calls }) => Boolean(content ?? tool_calls), 'has neither content nor tool_calls'),
]);

const chatRequest = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  // Without it a real server reports no usage, and the engine would never compact.
  stream_options: z.strictObject({ include_usage: z.literal(true) }),
  messages: z.array(message).min(1),
  tools: z
    .array(
      z.strictObject({
        type: z.literal('function'),
        function: z.looseObject({ name: functionName, parameters: functionParameters }),
      }),
    )
    .min(1)
    .optional(),
  tool_choice: z.unknown().optional(),
  parallel_tool_calls: z.boolean().optional(),
  reasoning_effort: z.string().optional(),
  response_format: z.looseObject({ type: z.enum(['text', 'json_object', 'json_schema']) }).optional(),
  max_tokens: z.int().positive().optional(),
  max_completion_tokens: z.int().positive().optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
});

type Message = z.output<typeof message>;

function readChatRequest(json: JsonObject): RequestView {
  const {
    model,
    messages,
    tools = [],
    reasoning_effort,
    tool_choice,
    parallel_tool_calls,
  } = checked(chatRequest, json);
  if (tools.length === 0 && (tool_choice ?? parallel_tool_calls) !== undefined) {
    throw new Refusal('tool_choice and parallel_tool_calls are only allowed when tools are specified');
  }
  if (messages.findLastIndex(({ role }) => role === 'system') > 0)
    throw new Refusal('a system message must be at the beginning');
  if (messages.at(-1)?.role === 'assistant') throw new Refusal('the last message must be from the user or a tool');
  checkPairs(messages);
  refuseRepeats(messages.flatMap(callIds), 'tool call id');
  refuseRepeats(
    tools.map((tool) => tool.function.name),
    'tool name',
  );

  return {
    model,
    effort: reasoning_effort,
    tools: tools.map((tool) => ({
      name: tool.function.name,
      kind: 'function',
      declaration: tool.function as JsonObject,
    })),
    messages: messages
      .filter(({ role, content }) => role !== 'tool' && content)
      .map((one) => ({ role: one.role === 'system' ? 'developer' : one.role, text: textOf(one) })),
    results: messages.filter(({ role }) => role === 'tool').map(textOf),
  };
}

function checkPairs(messages: Message[]): void {
  let open = new Set<string>();
  for (const one of [...messages, undefined]) {
    if (one?.role === 'tool') {
      if (!open.delete(one.tool_call_id)) throw new Refusal(`the tool message for ${one.tool_call_id} follows no call`);
      continue;
    }
    for (const id of open) throw new Refusal(`the call ${id} is not followed by its tool message`);
    open = new Set(one && callIds(one));
  }
}

const callIds = (one: Message): string[] =>
  one.role === 'assistant' ? (one.tool_calls ?? []).map(({ id }) => id) : [];

const textOf = ({ content }: Message): string =>
  Array.isArray(content)
    ? content.map((one) => (one.type === 'text' ? one.text : '[image]')).join('\n')
    : (content ?? '');

function writeChatChunks(reply: Reply, request: RequestView, id: string): string[] {
  const { input, output, cached = 0 } = reply.usage ?? DEFAULT_USAGE;
  let calls = 0;
  let signature: string | undefined;
  const deltas = reply.actions.flatMap((action): JsonObject[] => {
    if (action.type === 'text') return action.deltas.map((content) => ({ content }));
    if (action.type === 'reasoning') {
      signature = action.signature;
      return [{ reasoning_content: action.text }];
    }
    const index = calls++;
    const { name, fragments } = plainCall(action, request);
    const extra_content = index === 0 && signature ? { google: { thought_signature: signature } } : undefined;
    return [
      { index, id: `call_${id}_${index}`, type: 'function', function: { name, arguments: '' }, extra_content },
      ...fragments.map((text) => ({ index, function: { arguments: text } })),
    ].map((fragment) => ({ tool_calls: [fragment] }));
  });

  const usage = {
    prompt_tokens: input,
    prompt_tokens_details: { cached_tokens: cached },
    completion_tokens: output,
    total_tokens: input + output,
  };
  const head = { id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 1_800_000_000, model: request.model };
  const chunks = [
    ...[{ role: 'assistant', content: '' }, ...deltas].map((delta) => ({
      choices: [{ index: 0, delta, finish_reason: null }],
    })),
    { choices: [{ index: 0, delta: {}, finish_reason: calls > 0 ? 'tool_calls' : 'stop' }] },
    { choices: [], usage },
  ];
  return [...chunks.map((chunk) => JSON.stringify({ ...head, ...chunk })), '[DONE]'].map((data) => `data: ${data}\n\n`);
}
