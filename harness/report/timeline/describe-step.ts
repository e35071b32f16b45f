import { isObject, type Json } from '../../base/json.js';
import type { Step } from './align-steps.js';

const KINDS: Partial<Record<string, string>> = { calls: 'call', upstream: 'model', files: 'file' };

/** The fields that tell one entry from its neighbours. */
const TELLING = [
  'reply.error.message',
  'request.params.input.0.text',
  'request.params.model',
  'body.model',
  'body.reasoning.effort',
  'params.item.type',
  'params.delta',
  'params.turn.status',
  'params.status.type',
  'params.error.message',
];

/** One side of a step in a few words, such as `call`, `turn/start` and the text that was sent. */
export function describeStep({ section, lane }: Step, entry: Json): { kind: string; label: string; gist: string } {
  const isAsk = textAt(entry, 'id') !== undefined;
  return {
    kind: KINDS[section] ?? (isAsk ? 'ask' : 'event'),
    label: textAt(entry, 'request.method') ?? textAt(entry, 'method') ?? textAt(entry, 'to') ?? lane,
    gist: TELLING.flatMap((field) => textAt(entry, field) ?? []).join(' · '),
  };
}

function textAt(entry: Json, field: string): string | undefined {
  let value: Json | undefined = entry;
  for (const key of field.split('.'))
    value = Array.isArray(value) ? value[Number(key)] : isObject(value) ? value[key] : undefined;
  return typeof value === 'string' ? value : undefined;
}
