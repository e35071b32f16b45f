import { isObject, type JsonObject } from '../../base/json.js';
import { simpleSchema } from '../tools/simple-schema.js';
import type { ToolMap } from '../tools/tool-map.js';
import { Cursor, type Literal, objectOf, parseLiteral } from './cursor.js';
import { type Markup, markups, wrapper } from './markups.js';

interface WrittenCall {
  /** As the model wrote it. */
  name: string;
  arguments: string;
}

const nameKeys = ['name', 'tool', 'tool_name', 'function', 'recipient_name'];
export const argumentKeys = ['arguments', 'parameters', 'args', 'params', 'input', 'tool_input'];
const listKeys = ['tool_calls', 'tool_call', 'function_call', 'function', 'tool_uses'];
const otherKeys = ['type', 'id', 'call_id', 'tool_call_id', 'index'];

/** The keys with which a call in JSON may begin. */
export const callKeys = [...new Set([...nameKeys, ...argumentKeys, ...listKeys, ...otherKeys])];

/** The whole calls at the start of a text, and the rest of it, from where it stops being markup or is broken. */
export function readCalls(text: string, tools: ToolMap): { calls: WrittenCall[]; rest: string } {
  const cursor = new Cursor(text);
  const calls: WrittenCall[] = [];
  for (;;) {
    while (cursor.take(wrapper));
    const start = cursor.at;
    const next = readNext(cursor, tools);
    if (!next?.length) return { calls, rest: text.slice(start) };
    for (const call of next) calls.push(call);
  }
}

function readNext(cursor: Cursor, tools: ToolMap): WrittenCall[] | undefined {
  for (const markup of markups) {
    const name = cursor.take(markup.head)?.[1];
    if (name === undefined) continue;
    const given = readArguments(cursor, markup, tools.find(name)?.parameters ?? {});
    return given && [{ name, arguments: given.json }];
  }
  if (cursor.take(/(?=\[?\s*[\w.]+\()/y)) return readPython(cursor);
  return callsOf(cursor.literal(), tools);
}

function readArguments(cursor: Cursor, { parameter, valueEnd, end }: Markup, schema: JsonObject): Literal | undefined {
  if (!parameter || !valueEnd || !end || cursor.take(/(?=\{)/y)) {
    const object = cursor.literal();
    if (end) cursor.take(end);
    return object?.members && object;
  }
  const { properties } = simpleSchema(schema);
  const entries: [string, Literal][] = [];
  while (!cursor.take(end)) {
    const [, key, isString] = cursor.take(parameter) ?? [];
    const text = key === undefined ? undefined : cursor.until(valueEnd);
    // A value that holds the start of another was not closed.
    if (key === undefined || text === undefined || new RegExp(parameter.source).test(text)) return undefined;
    const property = isObject(properties) ? properties[key] : undefined;
    const isText = isString ? isString === 'true' : !isObject(property) || property.type === 'string';
    // Templates put a value on lines of its own. Any further white space is the value's.
    const json = JSON.stringify(isString ? text : text.replace(/^\r?\n([^]*?)(\r?\n[ \t]*)?$/, '$1'));
    entries.push([key, (isText ? undefined : parseLiteral(text)) ?? { json }]);
  }
  return objectOf(entries);
}

/** `[a(x=1), b()]`, one call alone, or Gemini's `print(default_api.a(x=1))`. */
function readPython(cursor: Cursor): WrittenCall[] | undefined {
  const closing = cursor.take(/\[/y) ? /\]/y : cursor.take(/print\(/y) && /\)/y;
  const calls: WrittenCall[] = [];
  do {
    const name = cursor.take(/([\w.]+)\(/y)?.[1];
    const given = name === undefined ? undefined : cursor.keywords();
    if (name === undefined || !given) return undefined;
    calls.push({ name, arguments: given.json });
  } while (closing && cursor.take(/,/y));
  return !closing || cursor.take(closing) ? calls : undefined;
}

/** Undefined for JSON that has anything which a call does not, such as the description in a tool's definition. */
function callsOf(value: Literal | undefined, tools: ToolMap): WrittenCall[] | undefined {
  if (value?.items) {
    const calls = value.items.map((item) => callsOf(item, tools));
    return calls.every((call) => call !== undefined) ? calls.flat() : undefined;
  }
  const entries = [...(value?.members ?? [])].filter(([key]) => !otherKeys.includes(key));
  const [onlyKey = '', only] = entries.length === 1 ? (entries[0] ?? []) : [];
  if (listKeys.includes(onlyKey) && (only?.members ?? only?.items)) return callsOf(only, tools);
  // Apertus has the name as the key.
  if (only?.members && tools.names.includes(onlyKey)) return [{ name: onlyKey, arguments: only.json }];

  const named = entries.find(([key, { json }]) => nameKeys.includes(key) && json.startsWith('"'))?.[1];
  const [givenKey = '', given] = entries.find(([key]) => argumentKeys.includes(key)) ?? [];
  if (!named || entries.length !== (given ? 2 : 1)) return undefined;
  const name = JSON.parse(named.json) as string;
  const tool = tools.find(name);
  if (!given) return tool && !tool.parameters.required ? [{ name, arguments: '{}' }] : undefined;

  const object = given.json.startsWith('"') ? (parseLiteral(JSON.parse(given.json) as string) ?? given) : given;
  const isSchema = object.members?.get('type')?.json === '"object"' && object.members.has('properties');
  // Other records have a name and `args` too.
  const isCall = tool ?? (object.members && /^(arguments|parameters)$/.test(givenKey));
  return isCall && !isSchema ? [{ name, arguments: (object.members ? object : given).json }] : undefined;
}
