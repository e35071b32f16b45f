import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import type { Config } from '../../config/config-schema.js';
import { type Shown, startsOver } from '../../providers/answer.js';
import { earlierCut } from '../../providers/cut-prompt.js';
import type { Exchange } from '../../providers/protocol.js';
import { protocols } from '../../providers/protocols.js';
import type { Quirk } from '../../providers/quirk.js';
import { knowsCodex } from '../../providers/responses/knows-codex.js';
import { observeUsage, type UsageObserver } from '../../providers/usage/observe-usage.js';
import type { EventSink } from '../../responses/event-stream.js';
import { cleanHistory, textMessage } from '../../responses/history/clean-history.js';
import { issuerOf } from '../../responses/history/seal.js';
import { NO_USAGE } from '../../responses/response-writer.js';
import { prepareTools } from '../../responses/tools/prepare-tools.js';
import { toolLists } from '../../responses/tools/tool-list.js';
import { ToolMap } from '../../responses/tools/tool-map.js';
import type { GatewayContext } from '../server/handle-request.js';
import { accountAt } from './account.js';
import type { ChatMemory } from './chat-memory.js';
import { quirkFor } from './known-quirks.js';
import { providerFailure } from './provider-failure.js';
import { providerRequest } from './provider-request.js';
import { streamAnswer } from './stream-answer.js';
import { Wait } from './wait.js';

type Known = 'request' | 'passages' | 'headers' | 'caller' | 'provider' | 'model' | 'writer';

export interface Asked extends Pick<Exchange, Known> {
  config: Config;
  memory: ChatMemory;
  reply: ServerResponse;
  sink: EventSink;
}

/** These describe one connection. The engine would take the rest for news of its own account, catalog or model. */
const NOT_PASSED_ON =
  /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|content-(length|encoding)|set-cookie|(x-)?openai-model|x-models-etag|x-.*-(primary|secondary|credits)-.*)$/;

const EMPTY_ANSWERS = 3;

const GO_ON =
  'Your last message was cut off by a network fault. Go on from exactly where it stopped, and repeat nothing.';
const ANSWER_AGAIN =
  'Your last answer or tool call did not arrive. Call only the tools that are declared, by their exact names and with ' +
  'valid arguments, or answer in words.';

/**
 * Has the provider answer a request, and asks again for as long as that can help. Gives the text of the answer, or
 * nothing if the caller has left or is to send the request again. The request is edited in place.
 */
export async function askProvider(context: GatewayContext, asked: Asked): Promise<string | undefined> {
  const { host, client, knownQuirks } = context;
  const { config, provider, model, caller, writer, reply, sink } = asked;
  const { turn } = asked.memory;
  let account = await accountAt(provider, host);
  const usage = (): UsageObserver => observeUsage({ config, provider, identity: account.identity, log: host.log });
  const wait = turn.wait ?? new Wait(caller);
  turn.wait = undefined;
  const quirks = knownQuirks.of(provider, model, turn);
  const shown: Shown = { text: '' };
  const issuer = knowsCodex(provider) ? account.issuer : issuerOf(account.issuer, model.upstream);
  const first: Exchange = {
    ...asked,
    tools: await prepare(context, asked, issuer),
    ...{ issuer, quirks, shown },
    onRateLimits: (event) => usage().event(event),
  };
  let status = 0;
  let tried: { quirk: Quirk; complaint: string } | undefined;
  const onHeaders = (given: number, headers: IncomingHttpHeaders): void => {
    usage().reply((status = given), headers);
    if (status >= 300 || !protocols[provider.type].forwards) return;
    sink.setHeaders(Object.fromEntries(Object.entries(headers).filter(([name]) => !NOT_PASSED_ON.test(name))));
  };

  for (let emptyAnswers = 0; await wait.pass(reply); status = 0) {
    const exchange = withFollowUp(first, emptyAnswers > 0);
    const failure = await streamAnswer(client, {
      exchange,
      request: providerRequest(exchange, account),
      reply,
      onHeaders,
    });
    if (!failure) break;
    if (account.secret) failure.message = failure.message.replaceAll(account.secret, '[key]');
    if (status === 401 && account.renew) {
      account = await account.renew();
      continue;
    }

    const quirk = quirkFor(exchange, failure);
    const mayPass = wait.schedule(failure);
    if (shown.hasCall) {
      if (!mayPass) throw failure;
      // The engine runs the calls that it has, and then asks for the rest by itself.
      writer.complete(NO_USAGE, { usage: undefined });
      return undefined;
    } else if (quirk) {
      if (tried?.complaint === failure.complaint) turn.doubted.add(tried.quirk);
      tried = { quirk: quirk[0], complaint: failure.complaint };
      quirks.set(...quirk);
      host.log('quirk_found', { provider: provider.id, model: model.upstream, quirk: quirk[0].name });
    } else if (mayPass) {
      // A notice ends the response, which would split a message in two, or show reasoning again.
      const isUnderWay = shown.text !== '' ? !startsOver(exchange) : shown.reasoning && failure.kind === 'broken';
      const notice = !isUnderWay && wait.notice(failure, caller);
      if (!notice) continue;
      turn.wait = wait;
      writer.fail(notice);
      return undefined;
    } else if (failure.kind !== 'empty' || ++emptyAnswers === EMPTY_ANSWERS) {
      // A shorter form of the request may follow, for which the engine has no new retries.
      if (failure.kind === 'overflow') turn.wait = wait;
      throw failure;
    }
  }
  if (!writer.ended) return undefined;
  knownQuirks.remember(first, turn);
  return shown.text;
}

/** The request for a later attempt. */
function withFollowUp(exchange: Exchange, wasEmpty: boolean): Exchange {
  const { request, shown } = exchange;
  const goesOn = shown.text !== '' && !startsOver(exchange);
  if (!goesOn && !wasEmpty) return exchange;
  const said = goesOn ? [textMessage('assistant', shown.text)] : [];
  const input = [...request.input, ...said, textMessage('user', wasEmpty ? ANSWER_AGAIN : GO_ON)];
  // Its count of tokens says nothing of the chat's next request.
  return { ...exchange, request: { ...request, input }, memory: {} };
}

/** Edits the request's tools and history for its provider. */
async function prepare(context: GatewayContext, asked: Asked, issuer: string): Promise<Exchange['tools']> {
  const { request, provider } = asked;
  const cutAt = earlierCut(request.input, issuer);
  if (cutAt !== undefined) {
    const failure = providerFailure(provider, `cuts this chat's prompt at about ${cutAt} tokens.`, 'overflow');
    throw Object.assign(failure, { window: cutAt });
  }
  const { searchName, dropped } = await prepareTools(asked, context.clientToolsOf);
  // Codex declares them in every request, so only a change is worth a line in the log.
  if (dropped !== '' && context.droppedTools.get(provider.id) !== dropped) {
    context.droppedTools.set(provider.id, dropped);
    context.host.log('hosted_tools_dropped', { provider: provider.id, tools: dropped });
  }
  request.input = cleanHistory(request.input, { provider, issuer });
  let tools: ToolMap | undefined;
  return () => (tools ??= new ToolMap(toolLists(request).flat(), searchName));
}
