import type { CallableTool, Item, ResponsesRequest, Tool } from '../request.js';
import { callableTools, isCallable, mergeTools, toolLists } from './tool-list.js';

/**
 * Providers know nothing of the engine's `tool_search`. Drops it, or offers it as a plain function and declares the
 * tools that earlier searches found. Returns that function's name.
 */
export function bridgeSearch(request: ResponsesRequest, mode: 'off' | 'bridge'): string | undefined {
  const lists = toolLists(request);
  const name = searchToolName(lists.flat());
  const found = request.input
    .filter((item) => item.type === 'tool_search_output')
    .flatMap((item) => item.tools as Tool[]);
  request.input = request.input.map((item) => asFunctionItem(item, name));

  let offered = false;
  for (const list of lists) {
    const index = list.findIndex(({ type }) => type === 'tool_search');
    const search = list[index];
    if (search?.type !== 'tool_search') continue;
    if (mode === 'off') {
      list.splice(index, 1);
      continue;
    }
    const description = search.description?.replaceAll('tool_search', name);
    list[index] = { type: 'function', name, description, strict: false, parameters: search.parameters };
    list.splice(0, list.length, ...mergeTools(list, found.map(loaded)));
    offered = true;
  }
  return offered ? name : undefined;
}

/** Not `tool_search`, which some providers reserve. */
export function searchToolName(tools: Tool[]): string {
  let name = 'search_tools';
  while (callableTools(tools).some(({ tool }) => tool.name === name)) name += '_';
  return name;
}

function asFunctionItem(item: Item, name: string): Item {
  if (item.type === 'tool_search_call') {
    return { type: 'function_call', call_id: item.call_id ?? '', name, arguments: JSON.stringify(item.arguments) };
  }
  if (item.type === 'tool_search_output') {
    const output = describeFinds(callableTools(item.tools as Tool[]));
    return { type: 'function_call_output', call_id: item.call_id ?? '', output };
  }
  return item;
}

export function describeFinds(finds: ReturnType<typeof callableTools>): string {
  const names = finds.map(({ tool, namespace }) => (namespace ? `${tool.name} (in ${namespace.name})` : tool.name));
  return names.length > 0 ? `These tools can now be called: ${names.join(', ')}.` : 'No tool matched.';
}

function loaded(tool: Tool): Tool {
  if (tool.type === 'namespace') return { ...tool, tools: tool.tools.map(undeferred) };
  return isCallable(tool) ? undeferred(tool) : tool;
}

function undeferred({ defer_loading, ...tool }: CallableTool): CallableTool {
  return tool;
}
