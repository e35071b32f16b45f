import { type ClientToolsOf, restoreClientTools } from '../../gateway/client-tools/restore-client-tools.js';
import type { Exchange } from '../../providers/protocol.js';
import type { ResponsesRequest } from '../request.js';
import { bridgeSearch } from './bridge-search.js';
import { isHosted, mergeTools, toolLists } from './tool-list.js';

export interface PreparedTools {
  /** The function that stands for the engine's tool search, if one is offered. */
  searchName: string | undefined;
  /** The types of the hosted tools that were taken out, joined by commas. */
  dropped: string;
}

/** Edits a request so that it declares every tool of the chat, and only in ways that this provider can take. */
export async function prepareTools(
  {
    request,
    headers,
    caller,
    provider,
    passages,
  }: Pick<Exchange, 'request' | 'headers' | 'caller' | 'provider' | 'passages'>,
  clientToolsOf: ClientToolsOf,
): Promise<PreparedTools> {
  // The engine uses `tools` or Lite's input items, never both. Items beside `tools` are left from an earlier model.
  if (request.tools && caller.isCodex) dropLiteItems(request);
  const searchName = bridgeSearch(request, provider.toolSearch);
  if (searchName === undefined) await restoreClientTools(request, headers, clientToolsOf, passages);

  const lists = toolLists(request);
  if (provider.type === 'codex' || lists.length === 0) return { searchName, dropped: '' };
  const tools = mergeTools([], lists.flat());
  dropLiteItems(request);
  request.tools = tools.filter((tool) => !isHosted(tool));
  return {
    searchName,
    dropped: tools
      .filter(isHosted)
      .map(({ type }) => type)
      .join(),
  };
}

function dropLiteItems(request: ResponsesRequest): void {
  request.input = request.input.filter(({ type }) => type !== 'additional_tools');
}
