import { isObject, type JsonObject, parseObject, tryParse } from '../../base/json.js';
import { plainPatch } from '../patch/plain-patch.js';

const stringOrWholeFloat = /("[^"\\]*(?:\\.[^"\\]*)*")|(?<=\d)\.0+(?![\deE])/g;

/**
 * Mends the slips that models and their servers make and that the engine's parser refuses: no text for no arguments,
 * JSON encoded twice, `1.0` for an integer, and a number, boolean, list or object sent as a string.
 * Text that is beyond repair goes to the engine as it is, which tells the model to try again.
 */
export function repairArguments(text: string, properties: Record<string, JsonObject>): string {
  if (text.trim() === '') return '{}';
  const value = tryParse(text);
  if (value === null) return '{}';
  if (typeof value === 'string' && parseObject(value)) return repairArguments(value, properties);
  if (!isObject(value)) return text;

  let changed = false;
  for (const [key, given] of Object.entries(value)) {
    const decoded = typeof given === 'string' ? decodeAs(properties[key]?.type, given) : undefined;
    if (decoded === undefined) continue;
    value[key] = decoded;
    changed = true;
  }
  // Serialising again would round a long integer, so that is done only where it must be.
  return changed ? JSON.stringify(value) : text.replace(stringOrWholeFloat, '$1');
}

function decodeAs(type: unknown, text: string): unknown {
  if (type === undefined || type === 'string') return undefined;
  const value = tryParse(text);
  const actual = Array.isArray(value) ? 'array' : typeof value;
  return value !== null && actual === (type === 'integer' ? 'number' : type) ? value : undefined;
}

/** The raw text for a freeform tool, from the arguments of the function that stood for it. */
export function freeformInput(tool: string, text: string): string {
  const value = tryParse(text);
  // Models also use a name of their own, such as `code`.
  const values = isObject(value) ? Object.values(value) : [];
  const input = isObject(value) ? (value.input ?? (values.length === 1 ? values[0] : undefined)) : value;
  return repairFreeform(tool, typeof input === 'string' ? input : text);
}

/** Takes a patch out of its wrapping. One whose meaning is not plain goes to the engine as it is, to be refused. */
export function repairFreeform(tool: string, input: string): string {
  return (tool === 'apply_patch' ? plainPatch(input) : undefined) ?? input;
}
