import t from 'tap';
import { replaceIds } from './chat-ids.js';

const [OLD, NEW] = ['01a2d4c2-1f05-7d41-ae73-0ecd28e9068d', '01a2d4c2-2585-7b50-b9bb-ce17124a3fd6'];

const replace = (frame) =>
  JSON.parse(replaceIds(Buffer.from(JSON.stringify(frame, undefined, 1)), new Map([[OLD, NEW]])).toString());

t.test('an id is replaced as a member, in a list and as a key', async (t) => {
  const frame = (id) => ({
    é: '🫐',
    id,
    threadId: id,
    parent_thread_id: id,
    data: [id, id],
    agentsStates: { [id]: 1 },
  });
  t.strictSame(replace(frame(OLD)), frame(NEW));
});

t.test('in text, paths and cursors it stays', async (t) => {
  const frame = { text: OLD, delta: `"${OLD}"`, path: `/rollout-${OLD}.jsonl`, cursor: JSON.stringify({ id: OLD }) };
  t.strictSame(replace(frame), frame);
});
