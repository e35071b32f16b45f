// Clients name a chat by quoting its first message to a helper chat, on a model of their own choice. Nothing in the
// protocol ties the two together, so a helper is known by its form, and its chat by the words that it quotes.

import { EventEmitter, once } from 'node:events';
import type { ThreadListResponse, TurnStartParams } from '#protocol/v2';
import { isObject } from '../../base/json.js';
import { PROVIDER_ID } from '../../host/executor-command.js';
import type { Host } from '../../host/host.js';
import { isAlias } from '../../host/model-kind.js';
import type { ClientRequest } from '../../wire/messages.js';
import type { Chat } from '../chat/chat.js';
import { requestedModel } from '../chat/model-choice.js';
import type { Session } from '../core/session.js';
import { type Message, quotedMessage } from './quoted-message.js';

const MAX_MESSAGES = 64;
/** Of a longer text, this much is kept from each end. */
const END_LENGTH = 4096;
/** A client may ask for the title just before it sends the message. */
const MESSAGE_WAIT_MS = 2000;

interface Said {
  text: string;
  model: string | undefined;
}

/** The latest messages of every client of this process, newest first. They are kept in memory only. */
class RecentMessages {
  said: Said[] = [];
  readonly news = new EventEmitter().setMaxListeners(0);
}

/** Notes a turn's message. If the turn is a helper's and quotes a gateway chat, it is put on that chat's model. */
export async function keepWithQuotedChat(request: ClientRequest<TurnStartParams>, session: Session): Promise<void> {
  const { params } = request;
  const chat = session.chats.get(request.threadId);
  const said = { text: textOf(params), model: requestedModel(params) ?? chat?.model };
  const isTitle = asksForTitle(params);
  const isHelper = chat !== undefined && (isTitle || isPassing(chat));
  const quoted = isHelper ? await findQuoted(said.text, isTitle, session) : undefined;
  // A helper's own instructions are no chat's text, or they would draw every later helper after them.
  if (!quoted && !(isHelper && params.outputSchema != null)) note(said, session.host);

  if (quoted?.alias === undefined || quoted.alias === said.model) return;
  // An alias that is named for anything but a title is the user's choice.
  const named = requestedModel(params);
  if (!isTitle && named !== undefined && (await isAlias(named, session.host))) return;
  await putOn(quoted.alias, request, session);
}

function asksForTitle({ outputSchema }: TurnStartParams): boolean {
  const properties = isObject(outputSchema) && outputSchema.properties;
  const names = isObject(properties) ? Object.keys(properties) : [];
  // A larger form with a title in it is some other work.
  return names.length <= 3 && names.some((name) => /title$/i.test(name));
}

/** Whether this is the first turn of a chat that is not saved, or that the client says it opened for a title. */
function isPassing({ isEmpty, opening }: Chat): boolean {
  return isEmpty && (opening?.ephemeral === true || /title/i.test(opening?.threadSource ?? ''));
}

async function findQuoted(text: string, isTitle: boolean, session: Session): Promise<Message | undefined> {
  const prompt = ends(text, 4 * END_LENGTH);
  const signal = AbortSignal.timeout(MESSAGE_WAIT_MS);
  for (let isFirst = true; ; isFirst = false) {
    const next = once(session.host.stateOf(RecentMessages).news, 'message', { signal }).catch(() => {});
    const quoted =
      quotedMessage(prompt, await recentMessages(session.host), isTitle) ??
      (isFirst ? quotedMessage(prompt, await savedMessages(session), isTitle) : undefined);
    if (quoted || !isTitle || signal.aborted) return quoted;
    await next;
  }
}

async function recentMessages(host: Host): Promise<Message[]> {
  const { said } = host.stateOf(RecentMessages);
  const aliases = new Set<string | undefined>();
  for (const model of new Set(said.map(({ model }) => model))) {
    if (model !== undefined && (await isAlias(model, host))) aliases.add(model);
  }
  return said.map(({ text, model }) => ({ text, alias: aliases.has(model) ? model : undefined }));
}

/** The first messages of the newest saved chats, which may be from before a restart or from another process. */
async function savedMessages({ native }: Session): Promise<Message[]> {
  const filter = { modelProviders: [], sortKey: 'updated_at' as const, limit: MAX_MESSAGES, useStateDbOnly: true };
  const reply = await native.ask<ThreadListResponse>('thread/list', filter);
  return ((reply.read('data') ?? []) as ThreadListResponse['data']).map(({ preview, model, modelProvider }) => ({
    text: ends(preview),
    alias: modelProvider === PROVIDER_ID ? (model ?? undefined) : undefined,
  }));
}

function note({ text, model }: Said, host: Host): void {
  const recent = host.stateOf(RecentMessages);
  recent.said = [{ text: ends(text), model }, ...recent.said].slice(0, MAX_MESSAGES);
  recent.news.emit('message');
}

async function putOn(model: string, request: ClientRequest<TurnStartParams>, { host }: Session): Promise<void> {
  const { effort, collaborationMode } = request.params;
  const row = (await host.offer())?.catalog.rows.find(({ slug }) => slug === model);
  // The client chose its effort and its tier for another model.
  const offered = (wanted?: string | null): string | null =>
    row?.supported_reasoning_levels.find((level) => level.effort === wanted)?.effort ?? null;
  request.patch({ model, effort: offered(effort), serviceTier: undefined });
  if (!collaborationMode?.settings) return;
  const reasoning_effort = offered(collaborationMode.settings.reasoning_effort);
  request.patch({ model, reasoning_effort }, 'collaborationMode', 'settings');
}

function textOf({ input }: TurnStartParams): string {
  return Array.isArray(input) ? input.flatMap((item) => (item?.type === 'text' ? item.text : [])).join('\n') : '';
}

function ends(text: string, length = END_LENGTH): string {
  if (text.length <= 2 * length) return text;
  // Through a buffer, since a slice would keep the whole of a long text alive.
  return Buffer.from(`${text.slice(0, length)}\n${text.slice(-length)}`).toString();
}
