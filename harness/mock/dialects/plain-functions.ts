// What the dialects share that know only plain functions: no namespaces, no freeform tools and no tool search.
import { z } from 'zod';
import type { JsonObject } from '../../base/json.js';
import type { RequestView, ShownTool } from '../script/model-request.js';
import type { Action } from '../script/replies.js';
import { Refusal, SEARCH_NAME, shownTool } from './dialect.js';

export const functionName = z.string().regex(/^[\w-]{1,64}$/);

const absent = z.never('is not supported at the top level of a schema').optional();

export const functionParameters = z.looseObject({
  type: z.literal('object'),
  properties: z.record(z.string().regex(/^[\w.-]{1,64}$/), z.unknown()).optional(),
  oneOf: absent,
  anyOf: absent,
  allOf: absent,
});

interface PlainCall {
  name: string;
  /** The JSON text of the arguments, in pieces that end anywhere, as a model's tokens do. */
  fragments: string[];
}

/** How a model would make a scripted call, going by the names and parameters that the request shows it. */
export function plainCall(action: Exclude<Action, { type: 'text' | 'reasoning' }>, request: RequestView): PlainCall {
  if (action.type === 'item') throw new Refusal('only a Responses provider can answer with a raw item');
  const [tool, input] =
    action.type === 'search'
      ? [shownTool(request, 'tool_search', ({ name }) => SEARCH_NAME.test(name)), { query: action.query }]
      : [flattenedTool(request, action.tool), action.input];
  const text = JSON.stringify(typeof input === 'string' ? { [textParameter(tool)]: input } : input);
  return { name: tool.name, fragments: text.match(/.{1,7}/gsu) ?? [] };
}

/** An adapter joins a namespace and a name with underscores, and may add words of its own. */
function flattenedTool(request: RequestView, wanted: string): ShownTool {
  const [name = '', namespace = ''] = wanted.split('.').reverse();
  const isJoined = (shown: ShownTool): boolean => shown.name.includes(namespace) && shown.name.endsWith(`_${name}`);
  return request.tools.find((shown) => shown.name === wanted) ?? shownTool(request, wanted, isJoined);
}

function textParameter({ name, declaration }: ShownTool): string {
  const { properties = {} } = (declaration.input_schema ?? declaration.parameters) as { properties?: JsonObject };
  const [only, ...others] = Object.keys(properties);
  if (only !== undefined && others.length === 0) return only;
  throw new Refusal(`the tool ${name} has no single parameter that could take raw text`);
}
