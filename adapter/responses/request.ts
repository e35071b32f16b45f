// The Responses request as Codex writes it. Only the fields that the gateway acts on are named; the rest pass through.
import type { ResponseItem } from '#protocol';
import type { JsonObject } from '../base/json.js';

export type Item = ResponseItem;
export type ItemOf<Type extends Item['type']> = Extract<Item, { type: Type }>;

export interface FunctionTool {
  type: 'function';
  name: string;
  description?: string;
  strict?: boolean;
  parameters?: JsonObject | null;
  defer_loading?: boolean;
}

export interface CustomTool {
  type: 'custom';
  name: string;
  description?: string;
  format?: { type: string; syntax?: string; definition?: string };
  defer_loading?: boolean;
}

export type CallableTool = FunctionTool | CustomTool;

export interface NamespaceTool {
  type: 'namespace';
  name: string;
  description?: string;
  tools: CallableTool[];
}

interface SearchTool {
  type: 'tool_search';
  description?: string;
  parameters?: JsonObject;
}

/** A tool that the provider runs by itself. */
interface HostedTool {
  type: 'web_search' | 'image_generation';
}

export type Tool = CallableTool | NamespaceTool | SearchTool | HostedTool;

export interface ResponsesRequest {
  model: string;
  input: Item[];
  instructions?: string;
  tools?: Tool[];
  tool_choice?: 'auto' | 'none' | 'required' | { type: string; name?: string; namespace?: string };
  parallel_tool_calls?: boolean;
  stream?: boolean;
  reasoning?: { effort?: string; summary?: string } | null;
  text?: { format?: { type: string; name?: string; strict?: boolean; schema?: JsonObject } };
  max_output_tokens?: number;
  temperature?: number;
  top_p?: number;
}
