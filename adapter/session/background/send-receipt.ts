import type { ThreadBackgroundTerminalsTerminateResponse } from '#protocol/v2';
import { errorMessage } from '../../base/errors.js';
import type { Chat } from '../chats/chats.js';
import { gatewayThread } from '../chats/saved-chat.js';
import type { Session } from '../session.js';
import { claimTurn } from '../switching/own-turns.js';
import { type Command, receiptText } from './receipt-text.js';

/** Starts one turn that tells the model of the results that it has not collected. It overrides no setting of the chat. */
export async function sendReceipt(chat: Chat, ended: Command[], session: Session): Promise<void> {
  const threadId = session.ids.clientId(chat.id);
  try {
    // A sub-agent works when its parent says so.
    if ((await gatewayThread(chat.id, session))?.parentThreadId !== null) return;
    const taken = await Promise.all(ended.map((command) => takeResult(chat, command)));
    const reports = ended.filter((_, index) => taken[index]).map(receiptText);
    if (reports.length === 0) return;

    const toolOutput = { name: 'background_command', namespace: null, output: reports.join('\n\n') };
    (await chat.engine.ask('turn/start', { threadId: chat.id, input: [], toolOutput }, claimTurn(chat))).result();
    session.host.log('background_receipt_sent', { threadId, commands: reports.length });
  } catch (error) {
    session.host.log('background_receipt_failed', { threadId, error: errorMessage(error) });
  }
}

/**
 * Whether the result was still waiting. The engine keeps an ended command until the model collects it or the user stops
 * it, and announces neither, but it does say whether there was one left to close.
 */
async function takeResult({ id: threadId, engine }: Chat, { processId }: Command): Promise<boolean> {
  if (processId === null) return false;
  const { terminated }: ThreadBackgroundTerminalsTerminateResponse = await engine.call(
    'thread/backgroundTerminals/terminate',
    { threadId, processId },
  );
  return terminated;
}
