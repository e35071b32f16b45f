// A turn can change a chat's writable roots for good, but no settings update can give them back after a crash.

import type { Chat } from './chats.js';

/** Takes the roots that a reply reports or an accepted turn states. */
export function noteRoots(chat: Chat, roots: string[] | null | undefined, cwd = currentCwd(chat)): void {
  if (roots && cwd) chat.workspace = { roots, cwd };
}

/** When a chat changes folder, the engine moves the root that was its folder along with it. */
export function currentRoots(chat: Chat): string[] | undefined {
  return chat.workspace?.roots.map((root) => (root === chat.workspace?.cwd ? (currentCwd(chat) ?? root) : root));
}

export function currentCwd({ settings, workspace, opening }: Chat): string | undefined {
  return settings.cwd ?? workspace?.cwd ?? opening?.cwd ?? undefined;
}
