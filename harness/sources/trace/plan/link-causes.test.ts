import t from 'tap';
import { HEADER, notice } from '../../../testing/trace-files.js';
import { planSteps } from './plan-steps.js';

const begin = (threadId, id) => notice('turn/started', { threadId, turn: { id } });
const end = (id, status = 'completed') => notice('turn/completed', { threadId: 'child', turn: { id, status } });
const activity = (kind, agentThreadId = 'child') =>
  notice('item/completed', { turnId: 'p', item: { type: 'subAgentActivity', kind, agentThreadId } });

function plan(...entries) {
  const notes = [];
  const lines = [HEADER, begin('parent', 'p'), ...entries].map((entry, index) => ({ line: index + 1, entry }));
  const steps = planSteps(lines, (_, what) => notes.push(what)).slice(1, -1);
  return [...steps.map(({ kind, turn, output }) => output?.tool?.agent.tool ?? `${kind} ${turn}`), ...notes];
}

t.test('a call comes before the turn that it begins or ends, whichever the client heard of first', async (t) => {
  const causes = [activity('started'), activity('interacted'), activity('interrupted')];
  const effects = [begin('child', 'a'), begin('child', 'b'), end('b', 'interrupted')];
  for (const [first, second] of [
    [causes, effects],
    [effects, causes],
  ]) {
    t.strictSame(
      plan(first[0], second[0], end('a'), activity('interacted'), first[1], second[1], first[2], second[2]),
      [
        'spawn_agent',
        'begin a',
        'model a',
        'end a',
        'send_message',
        'followup_task',
        'begin b',
        'interrupt_agent',
        'end b',
      ],
    );
  }
});

t.test('a wait comes after what it waited for, and before the next call and its effect', async (t) => {
  const wait = notice('item/completed', { turnId: 'p', item: { type: 'collabAgentToolCall', tool: 'wait' } });
  const first = [activity('started'), begin('child', 'a'), wait, end('a')];
  const second = [begin('child', 'b'), activity('interacted'), wait, end('b', 'interrupted'), activity('interrupted')];
  t.strictSame(plan(...first, ...second).slice(3), [
    'end a',
    'wait_agent',
    'followup_task',
    'begin b',
    'wait_agent',
    'interrupt_agent',
    'end b',
  ]);
});

t.test('a call about a sub-agent from before the recording is left out, with a note', async (t) => {
  t.match(plan(activity('interacted', 'older')), { length: 1, 0: /from before the recording, is left out/ });
});
