import { sha256 } from '../../base/digests.js';
import type { JsonObject } from '../../base/json.js';
import type { RequestView } from '../script/model-request.js';
import type { Action, Reply } from '../script/replies.js';
import { messagesRequest, type MessagesRequest } from './anthropic-schema.js';
import { checked, DEFAULT_USAGE, type Dialect, namedEvent, Refusal, refuseRepeats } from './dialect.js';
import { plainCall } from './plain-functions.js';

export const anthropic: Dialect = {
  path: '/messages',
  credential: { header: 'x-api-key', prefix: '' },
  read: readMessagesRequest,
  write: writeMessagesEvents,
  errorBody: (message) => ({ type: 'error', error: { type: 'invalid_request_error', message } }),
};

type Message = MessagesRequest['messages'][number];
type Block = Message['content'][number];

function readMessagesRequest(json: JsonObject, headers: Record<string, string>): RequestView {
  if (headers['anthropic-version'] !== '2023-06-01') throw new Refusal('the anthropic-version header is missing');
  const request = checked(messagesRequest, json);
  const { model, system, messages, tools, output_config } = request;
  const blocks = messages.flatMap(({ content }): Block[] => content);
  checkSettings(request, blocks);
  messages.forEach((message, index) => checkPairs(messages[index - 1], message));
  messages.forEach(checkThinking);
  refuseRepeats(callIds(blocks), 'tool_use id');
  const names = tools.map(({ name }) => name);
  refuseRepeats(names, 'tool name');

  return {
    model,
    effort: output_config?.effort,
    tools: tools.map((tool) => ({ name: tool.name, kind: 'function', declaration: tool as JsonObject })),
    messages: [{ role: 'developer', content: system }, ...messages]
      .map(({ role, content }) => ({ role, text: textOf(content) }))
      .filter(({ text }) => text !== ''),
    results: blocks.filter((block) => block.type === 'tool_result').map(({ content }) => textOf(content)),
  };
}

function checkSettings(request: MessagesRequest, blocks: Block[]): void {
  const { system, messages, tools, tool_choice, thinking, temperature, max_tokens } = request;
  if (messages.at(-1)?.role !== 'user') throw new Refusal('the conversation must end with a user message');
  if (tool_choice && tools.length === 0) throw new Refusal('tool_choice may only be specified while providing tools');
  if ([request, ...system, ...tools, ...blocks].filter((part) => 'cache_control' in part).length > 4) {
    throw new Refusal('a maximum of 4 blocks with cache_control may be provided');
  }
  if (!thinking || thinking.type === 'disabled') return;
  if ((temperature ?? 1) !== 1) throw new Refusal('temperature may only be 1 when thinking is enabled');
  if (tool_choice?.type === 'any' || tool_choice?.type === 'tool') {
    throw new Refusal('thinking may not be enabled when tool_choice forces tool use');
  }
  if (thinking.type === 'enabled' && thinking.budget_tokens >= max_tokens) {
    throw new Refusal('max_tokens must be greater than thinking.budget_tokens');
  }
}

/** A message begins with a result for each call of the message before it, and has no other results. */
function checkPairs(previous: Message | undefined, { content }: Message): void {
  const calls = callIds(previous?.content ?? []);
  const answered = content.map((block) => (block.type === 'tool_result' ? block.tool_use_id : undefined));
  const open = calls.find((id) => !answered.slice(0, calls.length).includes(id));
  if (open) throw new Refusal(`the tool_use ${open} has no tool_result immediately after it`);
  const stray = answered.slice(calls.length).find(Boolean);
  if (stray) throw new Refusal(`the tool_result for ${stray} follows no tool_use`);
}

function checkThinking({ content }: Message): void {
  if (content.at(-1)?.type === 'thinking') throw new Refusal('the final block of a message cannot be thinking');
  for (const block of content) {
    if (block.type === 'thinking' && !block.signature.endsWith(signatureOf('', block.thinking))) {
      throw new Refusal('invalid signature in thinking block');
    }
  }
}

const callIds = (blocks: Block[]): string[] => blocks.flatMap((block) => (block.type === 'tool_use' ? block.id : []));

const textOf = (blocks: Block[]): string =>
  blocks.flatMap((block) => (block.type === 'text' ? block.text : block.type === 'image' ? '[image]' : [])).join('\n');

/** Like the real one, a signature holds for one text, so the mock can tell a forged or altered block. */
const signatureOf = (scripted: string, thinking: string): string => `${scripted}.${sha256(thinking).slice(0, 8)}`;

function writeMessagesEvents(reply: Reply, request: RequestView, id: string): string[] {
  const { input, output, cached = 0 } = reply.usage ?? DEFAULT_USAGE;
  const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: 1 };
  const blocks = reply.actions.map((action, index) => blockOf(action, request, `${id}_${index}`));
  const stop_reason = blocks.some(({ start }) => start.type === 'tool_use') ? 'tool_use' : 'end_turn';
  return [
    { type: 'message_start', message: { id: `msg_${id}`, type: 'message', role: 'assistant', content: [], usage } },
    ...blocks.flatMap(({ start, deltas }, index) => [
      { type: 'content_block_start', index, content_block: start },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: output } },
    { type: 'message_stop' },
  ].map(namedEvent);
}

function blockOf(action: Action, request: RequestView, id: string): { start: JsonObject; deltas: JsonObject[] } {
  if (action.type === 'text') {
    return { start: { type: 'text', text: '' }, deltas: action.deltas.map((text) => ({ type: 'text_delta', text })) };
  }
  if (action.type === 'reasoning') {
    return {
      start: { type: 'thinking', thinking: '', signature: '' },
      deltas: [
        { type: 'thinking_delta', thinking: action.text },
        { type: 'signature_delta', signature: signatureOf(action.signature, action.text) },
      ],
    };
  }
  const { name, fragments } = plainCall(action, request);
  return {
    start: { type: 'tool_use', id: `toolu_${id}`, name, input: {} },
    deltas: ['', ...fragments].map((partial_json) => ({ type: 'input_json_delta', partial_json })),
  };
}
