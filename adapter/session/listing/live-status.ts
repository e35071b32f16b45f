import { findValue, valueEnd } from '../../wire/json-spans.js';
import type { Observer } from '../observers.js';
import type { Session } from '../session.js';

/** How the engine begins a chat's entry. In text its quotes would be escaped, so this is never part of a preview. */
const ENTRY = Buffer.from('{"id":"');
const ID_LENGTH = 36;

/**
 * A list or a search, with the status that each chat has in its executor. The sidebar asks often, so the statuses are
 * replaced in the bytes, and the page is never parsed.
 */
export function withLiveStatus(frame: Buffer, { chats, native }: Pick<Session, 'chats' | 'native'>): Buffer {
  const parts: Buffer[] = [];
  let copied = 0;
  for (let entry = frame.indexOf(ENTRY); entry !== -1; entry = frame.indexOf(ENTRY, entry + 1)) {
    const chat = chats.get(frame.toString('latin1', entry + ENTRY.length, entry + ENTRY.length + ID_LENGTH));
    if (!chat?.status || chat.engine === native || !chat.engine.isOpen) continue;
    const offset = findValue(frame.subarray(entry), ['status']);
    if (offset === undefined) continue;
    parts.push(frame.subarray(copied, entry + offset), Buffer.from(JSON.stringify(chat.status)));
    copied = valueEnd(frame, entry + offset);
  }
  return copied === 0 ? frame : Buffer.concat([...parts, frame.subarray(copied)]);
}

export const searchProgressed: Observer = (notification, _engine, session) => {
  notification.bytes = withLiveStatus(notification.bytes, session);
};
