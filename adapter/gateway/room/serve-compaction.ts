import { knowsCodex, windowOf } from '../../providers/provider-types.js';
import type { EventSink } from '../../responses/event-stream.js';
import { Failure } from '../../responses/failure.js';
import { itemText } from '../../responses/history/content.js';
import { type Item, type Items, textMessage } from '../../responses/request.js';
import { NO_USAGE, ResponseWriter } from '../../responses/response-writer.js';
import { askProvider } from '../upstream/ask-provider.js';
import type { GatewayContext } from '../upstream/gateway-context.js';
import { type Asked, withInput } from '../upstream/prepare-exchange.js';
import { IN_FULL, isContext, isTyped, KEPT_BYTES } from './messages.js';

/** A piece leaves room for the summary so far and for the next one, also in text that takes many tokens. */
const CHARACTERS_A_TOKEN = 2;
const SMALLEST_PIECE = 1000;

const NOWHERE: EventSink = { setHeaders() {}, send() {}, end() {} };

/**
 * Serves Codex's request for a summary. Told that it does not fit, Codex would drop the oldest item and ask again, as
 * often as it takes, so the gateway has the history summarised in pieces.
 */
export async function serveCompaction(context: GatewayContext, asked: Asked): Promise<void> {
  const { turn } = asked.memory;
  if (turn.failedCompaction) throw turn.failedCompaction;
  try {
    await summarise(context, asked);
  } catch (error) {
    if (asked.caller.isLeavingModel) return handOver(asked);
    if (error instanceof Failure) turn.failedCompaction = Object.assign(error, { kind: 'lasting' });
    throw error;
  }
}

/**
 * On a move to a smaller model, Codex asks the old one for the summary, though the user may have left it because it is
 * out. The whole history is then given as its own summary. Codex finds that too long, and asks the new model.
 */
export function handOver({ original, writer }: Pick<Asked, 'original' | 'writer'>): void {
  answerWith(writer, transcriptOf(original().input.slice(0, -1)));
}

async function summarise(context: GatewayContext, asked: Asked): Promise<void> {
  const { model, provider, passages } = asked;
  let window = windowOf(asked);
  // OpenAI's encrypted reasoning is most of a history's bytes, and says little of its tokens.
  const mayFit = knowsCodex(provider) || passages.estimatedTokens < 1.5 * (model.contextWindow ?? Infinity);
  const uncut = messageToKeep(asked);
  if (!asked.lacksImages && !uncut && mayFit) {
    const failure = await askProvider(context, asked).then(() => undefined, lackOfRoom);
    if (!failure) return;
    window = failure.window ?? window;
  }

  const history = transcriptOf(asked.original().input.slice(0, uncut ? -2 : -1));
  const summary = await inPieces(context, asked, history, window * CHARACTERS_A_TOKEN);
  if (summary !== undefined) answerWith(asked.writer, uncut ? summary + IN_FULL + uncut : summary);
}

/** The message that the turn is about, if the model has yet to read it and Codex is about to cut it. */
function messageToKeep(asked: Asked): string | undefined {
  const last = asked.caller.isMidTurn && asked.request.input.at(-2);
  const message = last && last.type === 'message' ? asked.passages.whole(last) : undefined;
  const text = message && isTyped(message) ? itemText(message) : '';
  return Buffer.byteLength(text) > KEPT_BYTES ? text : undefined;
}

/** Each request holds the summary so far and the next piece. Undefined if the caller has left. */
async function inPieces(
  context: GatewayContext,
  asked: Asked,
  history: string,
  size: number,
): Promise<string | undefined> {
  const original = asked.original();
  const task = original.input
    .slice(-1)
    .map((item) => itemText(item))
    .join('');
  let summary = '';
  for (let at = 0; at < history.length;) {
    // A piece must not end in half a character.
    const piece = history.slice(at, at + size).replace(/[\ud800-\udbff]$/, '');
    const before =
      summary &&
      `This is the summary of a conversation so far. Keep all of it that matters.\n<summary>\n${summary}\n</summary>\n\n`;
    const input = [
      textMessage(
        'user',
        `${before}This is ${summary ? 'the next' : 'the first'} part of the conversation.\n<conversation>\n${piece}\n</conversation>\n\n${task}`,
      ),
    ];
    const answer = await askProvider(context, {
      ...withInput(asked, input),
      // A notice would have Codex start the whole compaction again.
      caller: { ...asked.caller, retries: 0 },
      writer: new ResponseWriter(NOWHERE, original.model),
    }).catch(lackOfRoom);
    if (answer === undefined) return undefined;
    if (answer instanceof Failure) {
      size = Math.floor(piece.length / 2);
      if (size < SMALLEST_PIECE) throw answer;
    } else if (answer.trim() === '') {
      throw new Failure(`Provider "${asked.provider.id}" gave an empty summary, so the chat is unchanged. Try again.`);
    } else {
      summary = answer;
      at += piece.length;
    }
  }
  return summary || 'Nothing came before the latest message.';
}

function lackOfRoom(error: unknown): Failure {
  if (error instanceof Failure && ['overflow', 'cut', 'long'].includes(error.kind)) return error;
  throw error;
}

function transcriptOf(input: Items): string {
  const speakerOf = (item: Item): string =>
    'role' in item ? item.role : 'output' in item ? 'tool output' : item.type.replaceAll('_', ' ');
  return input
    .filter((item) => !isContext(item))
    .flatMap((item) => {
      const text = itemText(item, '[An image was here.]');
      return text === '' ? [] : `[${speakerOf(item)}]\n${text}`;
    })
    .join('\n\n');
}

/** Codex takes the last message for the summary, so a failed attempt's text before it does no harm. */
function answerWith(writer: ResponseWriter, summary: string): void {
  writer.item(textMessage('assistant', summary));
  writer.complete(NO_USAGE);
}
