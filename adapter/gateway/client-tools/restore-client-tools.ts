import type { IncomingHttpHeaders } from 'node:http';
import type { DynamicToolFunctionSpec, DynamicToolSpec } from '#protocol/v2';
import { parseObject } from '../../base/json.js';
import type { Passages } from '../../responses/history/passages.js';
import type { FunctionTool, NamespaceTool, ResponsesRequest, Tool } from '../../responses/request.js';
import { callableTools, isHosted, mergeTools, namespaceOf, toolLists } from '../../responses/tools/tool-list.js';
import { dropDeferralNotices } from './drop-deferral-notices.js';
import { engineSchema } from './engine-schema.js';

type NamespaceSpec = Extract<DynamicToolSpec, { type: 'namespace' }>;

/** A chat's client tools, or undefined if there is no record of the chat. */
export type ClientToolsOf = (threadId: string) => Promise<readonly DynamicToolSpec[] | undefined>;

/**
 * The engine hides a deferred client tool even from a model that has no way to search for it.
 * Declares such tools in the request, exactly where and as the engine would if they were direct.
 */
export async function restoreClientTools(
  request: ResponsesRequest,
  headers: IncomingHttpHeaders,
  clientToolsOf: ClientToolsOf,
  passages: Passages,
): Promise<void> {
  const lists = toolLists(request);
  const threadId = headers['thread-id'];
  // Compaction has no tools, and the engine allows its reviewers only a few of its own.
  const isAgent = (headers['x-openai-subagent'] ?? 'collab_spawn') === 'collab_spawn';
  if (typeof threadId !== 'string' || !isAgent || !hidesDeferredTools(lists.flat())) return;

  // An ephemeral fork has no record of its own. A parent's tools are never used: a plain sub-agent does not inherit them.
  const source = parseObject(String(headers['x-codex-turn-metadata']))?.forked_from_thread_id;
  const specs = (await clientToolsOf(threadId)) ?? (typeof source === 'string' ? await clientToolsOf(source) : []);
  const declared = (specs ?? []).map(withNamespace);
  const hidden = declared.filter((spec) => spec.type === 'namespace').filter(({ tools }) => tools.some(isDeferred));
  for (const spec of hidden) restoreNamespace(spec, declared, lists);
  if (hidden.length > 0) dropDeferralNotices(request, passages);
}

function isDeferred({ deferLoading }: DynamicToolFunctionSpec): boolean {
  return deferLoading === true;
}

function hidesDeferredTools(tools: Tool[]): boolean {
  const callable = callableTools(tools);
  const inCodeMode = callable.some(
    ({ tool, namespace }) => tool.type === 'custom' && tool.name === 'exec' && !namespaceOf(namespace?.name),
  );
  return callable.length > 0 && !inCodeMode;
}

/** Older clients, and the chats that they saved, name the namespace on each tool. */
function withNamespace(spec: DynamicToolSpec & { namespace?: string | null }): DynamicToolSpec {
  if (spec.type === 'namespace') return spec;
  const tool = { ...spec, type: 'function' as const };
  return spec.namespace ? { type: 'namespace', name: spec.namespace, description: '', tools: [tool] } : tool;
}

function restoreNamespace(spec: NamespaceSpec, declared: DynamicToolSpec[], lists: Tool[][]): void {
  const deferred = spec.tools.filter(isDeferred);
  const list = lists.find((tools) => indexOf(spec, tools) >= 0) ?? lists[0];
  if (!list) return;

  if (indexOf(spec, list) < 0) {
    const description = spec.description.trim() ? spec.description : `Tools in the ${spec.name} namespace.`;
    list.splice(placeFor(spec, declared, list), 0, { type: 'namespace', name: spec.name, description, tools: [] });
  }
  const namespace = list[indexOf(spec, list)] as NamespaceTool;
  // What the engine has declared by itself wins.
  namespace.tools = mergeTools(deferred.map(declaration), namespace.tools).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Client tools stand in the order of their declaration, after the engine's own and before the hosted ones. */
function placeFor(spec: DynamicToolSpec, declared: DynamicToolSpec[], list: Tool[]): number {
  const later = declared.slice(declared.indexOf(spec)).map((other) => indexOf(other, list));
  const earlier = declared.slice(0, declared.indexOf(spec)).map((other) => indexOf(other, list));
  const previous = Math.max(-1, ...earlier);
  if (previous >= 0) return previous + 1;
  return later.find((index) => index >= 0) ?? list.findLastIndex((tool) => !isHosted(tool)) + 1;
}

function indexOf(spec: DynamicToolSpec, list: Tool[]): number {
  return list.findIndex((tool) => tool.type === spec.type && tool.name === spec.name);
}

function declaration({ name, description, inputSchema }: DynamicToolFunctionSpec): FunctionTool {
  return { type: 'function', name, description, strict: false, parameters: engineSchema(inputSchema) };
}
