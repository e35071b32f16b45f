import type { JsonObject } from '../../base/json.js';

/** A tool that a request shows to the model. */
export interface ShownTool {
  name: string;
  namespace?: string;
  kind: 'function' | 'freeform' | 'search' | 'hosted';
  /** The declaration as it was sent. */
  declaration: JsonObject;
}

/** What a model would read in a request, whatever its wire form. */
export interface RequestView {
  model: string;
  effort: string | undefined;
  tools: ShownTool[];
  /** The text of instructions and messages, in order. */
  messages: { role: string; text: string }[];
  /** The text of each tool result, in order. */
  results: string[];
}

/** One request for inference that reached the mock. */
export interface ModelRequest extends RequestView {
  /** `native`, or the id of a configured provider. */
  to: string;
  /** The engine's `thread-id` header, which only a forwarded request has. */
  threadId: string | undefined;
  headers: Record<string, string>;
  body: JsonObject;
  /** Resolves if the caller hangs up before the reply has ended. */
  cancelled: Promise<void>;
}

export const toolName = ({ namespace, name }: ShownTool): string => (namespace ? `${namespace}.${name}` : name);
