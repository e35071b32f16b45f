import { dig, digList, digText, isObject, type Json, type JsonObject } from '../base/json.js';
import type { GatewayConfig } from '../mock/config/gateway-config.js';
import type { Declaration } from './declarations.js';
import type { Transcript } from './transcript.js';

/** The differences that every gateway chat has, worked out from what the direct side asked its provider. */
export function standingDeclarations(direct: Transcript, config: GatewayConfig): Declaration[] {
  const bodies = Object.values(direct.upstream).flatMap((lane) => lane.map(({ body }) => body));
  return config.providers.flatMap(({ type, models }) =>
    Object.entries(models).flatMap(([alias, { upstream }]) => {
      const asked = bodies.filter((body) => digText(body, 'model') === alias);
      if (asked.length === 0) return [];
      // Each request repeats the history.
      const items = new Map(asked.flatMap((body) => digList(body, 'input')).map((one) => [JSON.stringify(one), one]));
      return [
        ...renamed(alias, upstream),
        ...[...items.values()].filter(isObject).flatMap((item) => retold(item, type)),
        ...(type === 'codex' ? [] : asked.flatMap(withoutChoice)),
      ];
    }),
  );
}

function renamed(alias: string, upstream: string): Declaration[] {
  const reason = 'The provider is asked for its own name of the model.';
  return alias === upstream ? [] : [{ pointer: '/upstream/*/*/body/model', direct: alias, adapter: upstream, reason }];
}

function retold(item: JsonObject, providerType: string): Declaration[] {
  const message = asMessage(item, providerType);
  if (message === undefined) return [];
  const pointer = '/upstream/*/*/body/input/*';
  const reason = 'An item that only OpenAI takes reaches the provider as a user message.';
  return [
    { pointer, direct: item, reason },
    { pointer, adapter: message, reason },
  ];
}

function withoutChoice(body: Json | undefined): Declaration[] {
  const direct = dig(body, 'tool_choice');
  if (direct === undefined || digList(body, 'tools').length > 0) return [];
  const reason = 'Providers refuse a choice among no tools, as in a compaction.';
  return [{ pointer: '/upstream/*/*/body/tool_choice', direct, reason }];
}

const text = (words = ''): JsonObject => ({ type: 'input_text', text: words });
const isEncrypted = (part: Json): boolean => dig(part, 'type') === 'encrypted_content';

/** The user message that a provider must get in place of an item that only OpenAI takes, if this is such an item. */
function asMessage(item: JsonObject, providerType: string): JsonObject | undefined {
  const content = contentOf(item, providerType);
  const id = digText(item, 'id')?.replace(/^[a-z]+_/, 'msg_');
  return content && { type: 'message', ...(id && { id }), role: 'user', content };
}

function contentOf(item: JsonObject, providerType: string): Json[] | undefined {
  // A sub-agent's task is labelled as encrypted, though no scripted model encrypts it.
  if (item.type === 'agent_message') {
    return digList(item, 'content').map((part) =>
      isEncrypted(part) ? text(digText(part, 'encrypted_content')) : part,
    );
  }
  // A goal or an automation's message is a result that has no call.
  if (item.type !== 'function_call_output' || item.call_id || providerType === 'codex') return undefined;
  const parts = typeof item.output === 'string' ? [text(item.output)] : digList(item, 'output');
  return [text(`Output of ${digText(item, 'name') ?? 'a tool'}:`), ...parts.filter((part) => !isEncrypted(part))];
}
