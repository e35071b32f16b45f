import type { ThreadLoadedListResponse } from '#protocol/v2';

/** One page from several engines' answers to the same request. Each sorts by id, and its cursor is its last id. */
export function mergeLoaded(pages: ThreadLoadedListResponse[], limit?: number | null): ThreadLoadedListResponse {
  const ids = [...new Set(pages.flatMap(({ data }) => data))].sort();
  // The engine takes a limit of 0 as 1.
  const data = ids.slice(0, Math.max(limit ?? Infinity, 1));
  const hasMore = data.length < ids.length || pages.some(({ nextCursor }) => nextCursor !== null);
  return { data, nextCursor: hasMore ? (data.at(-1) ?? null) : null };
}
