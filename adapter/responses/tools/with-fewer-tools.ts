import { parseObject } from '../../base/json.js';
import type { CallableTool, FunctionTool, Item, NamespaceTool, ResponsesRequest, Tool } from '../request.js';
import { describeFinds, searchToolName } from './bridge-search.js';
import { callableTools, isCallable } from './tool-list.js';

interface Entry {
  tool: CallableTool;
  namespace?: NamespaceTool;
}

const FINDS_A_SEARCH = 8;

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
  const finds = new Map<unknown, Entry[]>();
  const wanted: Entry[] = [];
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

function only(kept: Set<CallableTool>, tool: Tool): Tool[] {
  if (tool.type !== 'namespace') return isCallable(tool) && !kept.has(tool) ? [] : [tool];
  const members = tool.tools.filter((member) => kept.has(member));
  return members.length > 0 ? [{ ...tool, tools: members }] : [];
}

function searchTool(name: string, hidden: Entry[]): FunctionTool {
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
function search(all: Entry[], query: string): Entry[] {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const asked = wordsOf(query);
  const hits = (text = ''): number => {
    const words = wordsOf(text);
    return asked.filter((word) => words.includes(word)).length;
  };
  const score = ({ tool, namespace }: Entry): number =>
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
