import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import { type Account, accountName } from '../../providers/kit/account.js';
import type { Exchange } from '../../providers/kit/exchange.js';
import { refuseCutHistory } from '../../providers/kit/translation/cut-prompt.js';
import { typeOf, windowOf } from '../../providers/provider-types.js';
import { observeUsage } from '../../providers/usage/observe-usage.js';
import { cleanHistory } from '../../responses/history/clean-history.js';
import { issuerOf } from '../../responses/history/seal.js';
import type { ResponsesRequest } from '../../responses/request.js';
import { bridgeSearch } from '../../responses/tools/bridge-search.js';
import { isHosted, mergeTools, toolLists } from '../../responses/tools/tool-list.js';
import { ToolMap } from '../../responses/tools/tool-map.js';
import { restoreClientTools } from '../client-tools/restore-client-tools.js';
import type { ChatMemory } from './chat-memory.js';
import type { GatewayContext } from './gateway-context.js';

type Known = 'request' | 'passages' | 'headers' | 'caller' | 'provider' | 'model' | 'writer' | 'reply';

/** A request as it came, and who is to answer it. */
export interface Asked extends Pick<Exchange, Known> {
  config: Config;
  memory: ChatMemory;
}

/** Signs in, and fits the request's tools and history to its provider. `asked` stays as it is. */
export async function prepareExchange(context: GatewayContext, asked: Asked): Promise<Exchange> {
  const { provider, model, memory } = asked;
  const type = typeOf(provider);
  const account = await type.signIn(provider, context.host);
  const { servesNative = false } = type;
  const knowsCodex = type.knowsCodex?.(provider) ?? false;
  const issuer = knowsCodex ? accountName(provider, account) : issuerOf(accountName(provider, account), model.upstream);
  refuseCutHistory(asked, issuer);

  const { request: declared, searchName } = await withEveryTool(context, asked);
  const fitted = servesNative ? declared : withOneToolList(context, provider, declared);
  const request = { ...fitted, input: cleanHistory(fitted.input, { issuer, knowsCodex, servesNative }) };
  let tools: ToolMap | undefined;
  return {
    ...asked,
    ...signedIn(context, asked, account),
    request,
    tools: () => (tools ??= new ToolMap(toolLists(request).flat(), searchName)),
    issuer,
    knowsCodex,
    window: windowOf(asked),
    wantedOutput: request.max_output_tokens ?? model.maxOutputTokens ?? type.outputLimit?.(model),
    quirks: context.knownQuirks.of(provider, model, memory.turn),
    shown: { text: '' },
  };
}

/** The part of an exchange that changes when a login is renewed. */
export function signedIn(
  { host }: GatewayContext,
  { config, provider }: Asked,
  account: Account,
): Pick<Exchange, 'account' | 'usage'> {
  return { account, usage: observeUsage({ config, provider, identity: account.identity, log: host.log }) };
}

/** The request with every tool of the chat declared, or else with a search for them. */
async function withEveryTool(context: GatewayContext, asked: Asked): Promise<ReturnType<typeof bridgeSearch>> {
  const { request, caller, provider, passages } = asked;
  // The engine uses `tools` or Lite's input items, never both. Items beside `tools` are left from an earlier model.
  const current = request.tools && caller.isCodex ? withoutLiteItems(request) : request;
  const bridged = bridgeSearch(current, provider.toolSearch);
  if (bridged.searchName !== undefined) return bridged;
  return { ...bridged, request: await restoreClientTools(bridged.request, caller, context.clientToolsOf, passages) };
}

/** Moves Lite's tools to `tools`, and takes out those that only OpenAI can run. */
function withOneToolList(context: GatewayContext, { id }: Provider, request: ResponsesRequest): ResponsesRequest {
  const lists = toolLists(request);
  if (lists.length === 0) return request;
  const tools = mergeTools([], lists.flat());
  const dropped = tools.flatMap((tool) => (isHosted(tool) ? tool.type : [])).join();
  // Codex declares them in every request, so only a change is worth a line in the log.
  if (dropped !== '' && context.droppedTools.get(id) !== dropped) {
    context.droppedTools.set(id, dropped);
    context.host.log('hosted_tools_dropped', { provider: id, tools: dropped });
  }
  return { ...withoutLiteItems(request), tools: tools.filter((tool) => !isHosted(tool)) };
}

function withoutLiteItems(request: ResponsesRequest): ResponsesRequest {
  return { ...request, input: request.input.filter(({ type }) => type !== 'additional_tools') };
}
