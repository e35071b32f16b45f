import type { CallableTool, Item, ResponsesRequest, Tool, Tools } from '../request.js';
import { callableTools, isCallable, mapToolLists, mergeTools, toolLists } from './tool-list.js';

/**
 * Providers know nothing of the engine's `tool_search`. Drops it, or offers it as a plain function and declares the
 * tools that earlier searches found. `searchName` is that function's name.
 */
export function bridgeSearch(
  given: ResponsesRequest,
  mode: 'off' | 'bridge',
): { request: ResponsesRequest; searchName: string | undefined } {
  const name = searchToolName(toolLists(given).flat());
  const found = given.input.filter((item) => item.type === 'tool_search_output').flatMap((item) => item.tools as Tools);
  const input = given.input.map((item) => asFunctionItem(item, name));

  let searchName: string | undefined;
  const request = mapToolLists({ ...given, input }, (list) => {
    const index = list.findIndex(({ type }) => type === 'tool_search');
    const search = list[index];
    if (search?.type !== 'tool_search') return list;
    if (mode === 'off') return list.toSpliced(index, 1);

    searchName = name;
    const description = search.description?.replaceAll('tool_search', name);
    const plain = { type: 'function', name, description, strict: false, parameters: search.parameters } as const;
    return mergeTools(list.with(index, plain), found.map(loaded));
  });
  return { request, searchName };
}

/** Not `tool_search`, which some providers reserve. */
export function searchToolName(tools: Tools): string {
  let name = 'search_tools';
  while (callableTools(tools).some(({ tool }) => tool.name === name)) name += '_';
  return name;
}

function asFunctionItem(item: Item, name: string): Item {
  if (item.type === 'tool_search_call') {
    return { type: 'function_call', call_id: item.call_id ?? '', name, arguments: JSON.stringify(item.arguments) };
  }
  if (item.type === 'tool_search_output') {
    const output = describeFinds(callableTools(item.tools as Tools));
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
