const QUOTED_ID = /"([\da-f]{8}-[\da-f-]{27})"/g;
/** What comes before an id that is the value of a key such as `threadId`, an element of a list, or itself a key. */
const BEFORE_AN_ID = /(?:(?:"id|Id|_id)"\s*:|[[,{])\s*$/;
const LOOK_BEHIND = 32;

/** Swaps chat ids wherever a frame uses one as an id. In text and paths they stay, and so does every other byte. */
export function replaceIds(frames: Buffer, ids: ReadonlyMap<string, string>): Buffer {
  if (ids.size === 0) return frames;
  const text = frames.toString('latin1');
  let copy: Buffer | undefined;
  for (const { 1: id, index } of text.matchAll(QUOTED_ID)) {
    const other = ids.get(id as string);
    if (other === undefined || !BEFORE_AN_ID.test(text.slice(Math.max(0, index - LOOK_BEHIND), index))) continue;
    copy ??= Buffer.from(frames);
    copy.write(other, index + 1, 'latin1');
  }
  return copy ?? frames;
}
