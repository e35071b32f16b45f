import type { z } from 'zod';
import type { Json, JsonObject } from '../../base/json.js';
import type { RequestView, ShownTool } from '../script/model-request.js';
import type { Reply } from '../script/replies.js';

/** One provider wire protocol, as strict as the real service. */
export interface Dialect {
  /** What follows the base URL, such as `/responses`. */
  path: string;
  /** The header that carries the credential, and what comes before it there. */
  credential: { header: string; prefix: string };
  /** Reads a request. Throws a `Refusal` for one that the real service would refuse. */
  read: (body: JsonObject, headers: Record<string, string>) => RequestView;
  /** The server-sent events of a reply, each a whole block, or its lines. `id` is the same on both sides of a case. */
  write: (reply: Reply, request: RequestView, id: string) => string[];
  errorBody: (message: string) => Json;
}

/** A request that a real provider answers with 400, or a script that a real model could not follow. */
export class Refusal extends Error {}

/** The tool that a script names, provided that the request shows it. A model cannot call what it cannot see. */
export function shownTool(request: RequestView, wanted: string, matches: (tool: ShownTool) => boolean): ShownTool {
  const tool = request.tools.find(matches);
  if (tool) return tool;
  throw new Refusal(`the tool ${wanted} is hidden from the model, so it cannot be called`);
}

export const DEFAULT_USAGE: NonNullable<Reply['usage']> = { input: 10, output: 2 };

/** A gateway offers the tool search as a plain function to a provider that lacks it. */
export const SEARCH_NAME = /tool.?search|search.?tools/;

export const namedEvent = (event: { type: string }): string =>
  `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

/** The request in the form that the schema describes, or a refusal that names the first field at fault. */
export function checked<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(body);
  if (!error) return data;
  throw new Refusal(`${error.issues[0]?.path.join('.') || 'the body'}: ${error.issues[0]?.message}`);
}

export function refuseRepeats(values: string[], what: string): void {
  const seen = new Set<string>();
  for (const value of values) {
    if (seen.has(value)) throw new Refusal(`the ${what} ${value} is used twice`);
    seen.add(value);
  }
}
