import fc from 'fast-check';
import t from 'tap';
import { mergeLoaded } from './merge-loaded.js';

/** One engine's answer. */
function page(ids, cursor, limit) {
  const rest = ids.toSorted().filter((id) => id > (cursor ?? ''));
  const data = rest.slice(0, Math.max(limit ?? Infinity, 1));
  return { data, nextCursor: data.length < rest.length ? data.at(-1) : null };
}

t.test('each page is the one that a single engine with all the chats would give', async (t) => {
  const engines = fc.array(fc.uniqueArray(fc.uuid(), { maxLength: 5 }), { minLength: 1, maxLength: 3 });
  const property = fc.property(engines, fc.option(fc.nat(6)), (held, limit) => {
    let cursor = null;
    do {
      const merged = mergeLoaded(
        held.map((ids) => page(ids, cursor, limit)),
        limit,
      );
      if (JSON.stringify(merged) !== JSON.stringify(page([...new Set(held.flat())], cursor, limit))) return false;
      cursor = merged.nextCursor;
    } while (cursor !== null);
    return true;
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1 }));
});
