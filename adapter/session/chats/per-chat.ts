import type { Chat } from './chats.js';

/** State that one rule keeps for each loaded chat, and that goes when the chat does. */
export function perChat<State extends object>(initial: () => State): (chat: Chat) => State {
  const states = new WeakMap<Chat, State>();
  return (chat) => {
    const state = states.get(chat) ?? initial();
    states.set(chat, state);
    return state;
  };
}
