import { parseObject } from '../../base/json.js';
import type { PlainCall } from '../../responses/tools/tool-map.js';

export interface CallFragment {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: unknown };
  extra_content?: unknown;
}

/**
 * Puts calls together from their fragments. OpenAI numbers them, Gemini does not, Ollama has numbered them all zero,
 * and some servers repeat the id and the name in every fragment, or send the arguments as an object.
 */
export class CallAssembler {
  readonly calls: (PlainCall & { extra?: unknown })[] = [];
  readonly #byIndex = new Map<number | undefined, CallAssembler['calls'][number]>();

  add({ index, id, function: part, extra_content }: CallFragment): void {
    const given = part?.arguments ?? '';
    const text = typeof given === 'string' ? given : JSON.stringify(given);
    let call = this.#byIndex.get(index) ?? (part?.name || id ? undefined : this.calls.at(-1));
    if (!call || (part?.name && beginsAnother(call, id, text))) {
      call = { call_id: '', name: '', arguments: '' };
      this.calls.push(call);
    }
    this.#byIndex.set(index, call);
    call.call_id ||= id ?? '';
    call.name ||= part?.name ?? '';
    // A few servers announce a call with empty arguments, and then send the real ones.
    call.arguments = call.arguments === '{}' && text !== '' ? text : call.arguments + text;
    call.extra ??= extra_content;
  }
}

function beginsAnother(call: PlainCall, id: CallFragment['id'], text: string): boolean {
  if (id && call.call_id) return id !== call.call_id;
  return text.startsWith('{') && parseObject(call.arguments) !== undefined;
}
