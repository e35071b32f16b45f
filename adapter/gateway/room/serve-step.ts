import { Failure } from '../../responses/failure.js';
import { itemText, leastTokensOf } from '../../responses/history/content.js';
import { type Item, type Items, textMessage } from '../../responses/request.js';
import { askProvider } from '../upstream/ask-provider.js';
import type { TurnMemory } from '../upstream/chat-memory.js';
import type { GatewayContext } from '../upstream/gateway-context.js';
import { type Asked, withInput } from '../upstream/prepare-exchange.js';
import { IN_FULL, isContext, isSummary, isTyped } from './messages.js';

/** For a model whose window the config does not state: more than any row has. */
const ANY_WINDOW = 2_000_000;
/** How much of the messages that a summary covers is kept beside it when room is short. */
const KEPT_CHARACTERS = 4000;
/** How often in a row the output of one and the same call is summarised. */
const SAME_OVERFLOWS = 3;
const TOO_MANY_BYTES = "This chat's images are more than the gateway takes in one request.";

/** Serves one step of a Codex turn. If the history does not fit, makes room so that the same turn goes on. */
export async function serveStep(context: GatewayContext, asked: Asked): Promise<void> {
  const { model, memory, writer, caller } = asked;
  const window = model.contextWindow ?? ANY_WINDOW;
  const overflowOf = async (input?: Items): Promise<Failure | undefined> => {
    try {
      const { images } = memory.turn;
      if (images) input = withImages(input ?? asked.original().input, images);
      const answer = await askProvider(context, input ? withInput(asked, input) : asked);
      if (answer !== undefined) memory.turn.compaction = undefined;
      return undefined;
    } catch (error) {
      if (error instanceof Failure && error.kind === 'overflow') return error;
      throw error;
    }
  };

  // A server that cuts prompts would not refuse, so where the window is known to be short the messages go at once.
  const isCrowded = Boolean(caller.window) && asked.passages.estimatedTokens > window;
  const atOnce = isCrowded ? withoutSummarised(asked.original().input) : undefined;
  let overflow = asked.lacksImages ? new Failure(TOO_MANY_BYTES, 'overflow') : await overflowOf(atOnce);
  if (!overflow) return;

  const { input } = asked.original();
  const shorter = !atOnce && !asked.lacksImages && !asked.writer.hasWritten && withoutSummarised(input);
  if (shorter) overflow = await overflowOf(shorter);
  if (!overflow) return;

  memory.turn.wait = undefined;
  const last = memory.turn.compaction;
  // An open chat keeps the window that it began with, which may be larger than the config now says.
  const wasIgnored = last !== undefined && last.window === caller.window && last.total < ANY_WINDOW;
  if ((last && !wasIgnored) || !canShrink(input, window)) {
    // With the code of an overflow, Codex would hide the provider's counts and tell the user to start a new chat.
    const advice =
      "This message does not fit beside Codex's instructions and tools. Send a shorter one, give the model a larger " +
      'context, or pick another model. The chat can go on.';
    throw new Failure(`${overflow.message}\n${advice}`);
  }
  if (!wasIgnored) refuseCircling(input, memory.turn, overflow);
  memory.turn.images ??= unseenImages(input, asked.lacksImages);
  const total = wasIgnored ? ANY_WINDOW : window;
  memory.turn.compaction = { window: caller.window, total };
  context.host.log('compaction_asked', { model: asked.request.model });
  writer.askToCompact(total);
}

/** Each round costs a summary of the whole chat. */
function refuseCircling(input: Items, turn: TurnMemory, overflow: Failure): void {
  const call = input.findLast(({ type }) => type.endsWith('_call'));
  if (!call || !('output' in (input.at(-1) ?? {}))) return;
  turn.overflowingCalls = [
    ...(turn.overflowingCalls ?? []).filter((earlier) => earlier === itemText(call)),
    itemText(call),
  ];
  if (turn.overflowingCalls.length <= SAME_OVERFLOWS) return;
  throw new Failure(
    `${overflow.message}\nThe model keeps making a call whose output it cannot hold. Tell it to read less at a time.`,
  );
}

/** Codex keeps only the text of the user's message when it compacts. */
function unseenImages(input: Items, areLost: boolean): Item | undefined {
  const last = input.findLast((item) => !isContext(item));
  const images =
    last?.type === 'message' && last.role === 'user' ? last.content.filter(({ type }) => type === 'input_image') : [];
  if (images.length === 0) return undefined;
  if (areLost) return textMessage('user', '[The images of my message were lost. Tell me so, and ask for them again.]');
  return {
    type: 'message',
    role: 'user',
    content: [{ type: 'input_text', text: 'The images of my latest message:' }, ...images],
  };
}

function withImages(input: Items, images: Item): Items {
  const summary = input.findLastIndex(isSummary);
  return summary < 0 ? input : input.toSpliced(summary + 1, 0, images);
}

/** Whether there is more than the user's message, and that could fit by itself. */
function canShrink(input: Items, window: number): boolean {
  const said = input.filter((item) => !isContext(item));
  return said.length > 1 && leastTokensOf(said.slice(-1).filter(isTyped)) < window;
}

/**
 * Codex keeps up to 20,000 tokens of the user's messages beside a summary, which can be more than a small model holds.
 * Gives the history without the older ones, which the summary covers, unless that saves little.
 */
function withoutSummarised(input: Items): Items | undefined {
  const summary = input.findLast(isSummary);
  if (!summary) return undefined;
  const latest = itemText(summary).includes(IN_FULL) ? undefined : input.findLast(isTyped);
  const covered = input.slice(0, input.indexOf(summary)).filter((item) => isTyped(item) && item !== latest);
  let room = KEPT_CHARACTERS;
  const dropped = new Set(covered.reverse().filter((item) => (room -= itemText(item).length) < 0));
  if (room > -KEPT_CHARACTERS) return undefined;

  const [newest] = dropped;
  const note = textMessage('user', '[Earlier messages are left out here. The summary below covers them.]');
  return input.flatMap((item) => (item === newest ? note : dropped.has(item) ? [] : item));
}
