import { simpleSchema } from '../responses/tools/simple-schema.js';
import type { PlainFunction } from '../responses/tools/tool-map.js';
import type { Exchange } from './protocol.js';
import { simpleSchemas } from './quirk.js';

/** A request's tools, for a provider that knows only functions. */
export interface PlainTools {
  functions: PlainFunction[];
  choice: 'auto' | 'none' | 'required' | { name: string };
}

export function plainTools({ request, tools, quirks }: Exchange): PlainTools {
  const functions = quirks.has(simpleSchemas) ? tools().functions.map(withSimpleSchema) : tools().functions;
  const choice = request.tool_choice ?? 'auto';
  if (typeof choice === 'string') return { functions, choice };
  return { functions, choice: choice.name ? { name: tools().nameOf({ ...choice, name: choice.name }) } : 'auto' };
}

function withSimpleSchema(plain: PlainFunction): PlainFunction {
  return { ...plain, parameters: simpleSchema(plain.parameters) as PlainFunction['parameters'] };
}
