import { parseObject } from '../../base/json.js';
import type { CallableTool, FunctionTool, Item, ResponsesRequest, Tool, Tools } from '../request.js';
import { type Callable, callableTools, isCallable, mapToolLists, mergeTools, toolLists } from './tool-list.js';

const FINDS_A_SEARCH = 8;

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

/**
 * A request that declares no more than `limit` tools, one of which searches the rest. The engine finds nothing for a
 * model that has no search of its own, but it keeps the query in the history, and the finds are worked out from that.
 */
export function withFewerTools(
  request: ResponsesRequest,
  limit: number,
): { request: ResponsesRequest; searchName: string } | undefined {
  const { tools = [], input } = request;
  const all = callableTools(tools);
  if (all.length <= limit) return undefined;

  const searchName = searchToolName(tools);
  const finds = new Map<unknown, Callable[]>();
  const wanted: Callable[] = [];
  for (const item of input) {
    if (item.type !== 'function_call' && item.type !== 'custom_tool_call') continue;
    const query = item.type === 'function_call' && item.name === searchName && parseObject(item.arguments)?.query;
    if (typeof query === 'string') finds.set(item.call_id, search(all, query));
    const called = all.filter(({ tool, namespace }) => tool.name === item.name && namespace?.name === item.namespace);
    wanted.push(...(finds.get(item.call_id)?.toReversed() ?? called));
  }

  // Codex's own tools come first, then what the model has lately found or used.
  const ranked = new Set([...all.filter(({ namespace }) => !namespace), ...wanted.reverse(), ...all]);
  const kept = new Set([...ranked].slice(0, limit - 1).map(({ tool }) => tool));
  const hidden = all.filter(({ tool }) => !kept.has(tool));
  const withFinds = (item: Item): Item => {
    const found = item.type === 'function_call_output' && finds.get(item.call_id);
    return found ? { ...item, output: describeFinds(found) } : item;
  };
  const declared = [...tools.flatMap((tool) => only(kept, tool)), searchTool(searchName, hidden)];
  return { request: { ...request, tools: declared, input: input.map(withFinds) }, searchName };
}

/** Not `tool_search`, which some providers reserve. */
function searchToolName(tools: Tools): string {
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

function describeFinds(finds: Callable[]): string {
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

function only(kept: Set<CallableTool>, tool: Tool): Tool[] {
  if (tool.type !== 'namespace') return isCallable(tool) && !kept.has(tool) ? [] : [tool];
  const members = tool.tools.filter((member) => kept.has(member));
  return members.length > 0 ? [{ ...tool, tools: members }] : [];
}

function searchTool(name: string, hidden: Callable[]): FunctionTool {
  const names = hidden.map(({ tool }) => tool.name).join(', ');
  return {
    type: 'function',
    name,
    description: `Finds tools by name or purpose, and makes them callable. These are not declared yet: ${names}.`,
    strict: false,
    parameters: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
  };
}

/** A word counts for more in a name than in a description, and a tool's whole name for most. */
function search(all: Callable[], query: string): Callable[] {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const asked = wordsOf(query);
  const hits = (text = ''): number => {
    const words = wordsOf(text);
    return asked.filter((word) => words.includes(word)).length;
  };
  const score = ({ tool, namespace }: Callable): number =>
    (query.includes(tool.name) ? tool.name.length : 0) +
    3 * hits(tool.name) +
    hits(namespace?.name) +
    hits(tool.description);
  return all
    .map((entry) => ({ entry, points: score(entry) }))
    .filter(({ points }) => points > 0)
    .sort((a, b) => b.points - a.points)
    .slice(0, FINDS_A_SEARCH)
    .map(({ entry }) => entry);
}
