import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import t from 'tap';
import { mergeLoaded, withLiveStatus } from './list-chats.js';

const [running, idle, lost, nativeChat, saved] = Array.from({ length: 5 }, () => randomUUID());
const active = { type: 'active', activeFlags: ['waitingOnApproval'] };
const native = { isOpen: true };
const session = {
  native,
  chats: new Map([
    [running, { engine: { isOpen: true }, status: active }],
    [idle, { engine: { isOpen: true }, status: { type: 'idle' } }],
    [lost, { engine: { isOpen: false }, status: active }],
    [nativeChat, { engine: native, status: active }],
  ]),
};

const preview = `Plüm 🍑 {"id":"${running}","status":1}`;
const thread = (id, status = { type: 'notLoaded' }) => ({
  id,
  extra: { status: 'kept' },
  preview,
  status,
  forkedFromId: running,
});
const frame = (data) => `{"id":9007199254740993,"result":{"data":${JSON.stringify(data)}}}\n`;
const overlaid = (data) => withLiveStatus(Buffer.from(frame(data)), session).toString();

t.test("only the status of a live executor's chats changes, and no other byte", async (t) => {
  const others = [lost, nativeChat, saved].map((id) => thread(id));
  t.equal(
    overlaid([thread(running), ...others, thread(idle)]),
    frame([thread(running, active), ...others, thread(idle, { type: 'idle' })]),
  );
  t.equal(overlaid(others), frame(others));
});

t.test("a search result's chat gets it too", async (t) => {
  t.equal(
    overlaid([{ thread: thread(running), snippet: preview }]),
    frame([{ thread: thread(running, active), snippet: preview }]),
  );
});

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
