import type { CallableTool, NamespaceTool, ResponsesRequest, Tool, Tools } from '../request.js';

/** Responses Lite puts tools that have no namespace into this one. */
const defaultNamespace = 'functions';

export function isCallable(tool: Tool): tool is CallableTool {
  return tool.type === 'function' || tool.type === 'custom';
}

/** Whatever is not the engine's to run is the provider's, including types that are not known yet. */
export function isHosted(tool: Tool): boolean {
  return !isCallable(tool) && tool.type !== 'namespace' && tool.type !== 'tool_search';
}

export function namespaceOf(name: string | null | undefined): string | undefined {
  return name && name !== defaultNamespace ? name : undefined;
}

/** The request's own lists of tools: `tools`, and those that Responses Lite carries as input items. */
export function toolLists({ tools, input }: ResponsesRequest): Tools[] {
  const lists = input.filter((item) => item.type === 'additional_tools').map((item) => item.tools as Tools);
  return tools ? [tools, ...lists] : lists;
}

/** The request with each of those lists replaced. `index` counts them as `toolLists` does. */
export function mapToolLists(request: ResponsesRequest, map: (list: Tools, index: number) => Tools): ResponsesRequest {
  let index = 0;
  const own = request.tools && { tools: map(request.tools, index++) };
  const input = request.input.map((item) =>
    item.type === 'additional_tools' ? { ...item, tools: map(item.tools as Tools, index++) } : item,
  );
  return { ...request, ...own, input };
}

export interface Callable {
  tool: CallableTool;
  namespace?: NamespaceTool;
}

/** Every tool that the model can call, out of its namespace. */
export function callableTools(tools: Tools): Callable[] {
  return tools.flatMap((tool) => {
    if (tool.type === 'namespace') return tool.tools.map((member) => ({ tool: member, namespace: tool }));
    return isCallable(tool) ? [{ tool }] : [];
  });
}

/** Adds declarations to a list. One with the name of an earlier one takes its place, inside a namespace too. */
export function mergeTools<T extends Tool>(list: readonly T[], additions: readonly T[]): T[] {
  const merged = new Map<string, T>();
  for (const tool of [...list, ...additions]) {
    const key = `${tool.type} ${'name' in tool ? tool.name : ''}`;
    const earlier = merged.get(key);
    const joins = earlier?.type === 'namespace' && tool.type === 'namespace';
    merged.set(key, joins ? { ...earlier, tools: mergeTools(earlier.tools, tool.tools) } : tool);
  }
  return [...merged.values()];
}
