import { randomUUID } from 'node:crypto';
import t from 'tap';
import { withLiveStatus } from './live-status.js';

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
