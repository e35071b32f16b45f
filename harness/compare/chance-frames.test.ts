import t from 'tap';
import { isGoalTick } from './chance-frames.js';

const update = (goal, turnId = 'turn') => ({
  method: 'thread/goal/updated',
  params: { turnId, goal: { status: 'active', tokensUsed: 12, timeUsedSeconds: 0, updatedAt: 1, ...goal } },
});
const later = { timeUsedSeconds: 1, updatedAt: 2 };

t.test('only an update within a turn that changes nothing but the time is a tick', async (t) => {
  const earlier = [update({})];
  t.ok(isGoalTick(update(later), earlier));
  t.notOk(isGoalTick(update({}), earlier), 'a doubled frame');
  t.notOk(isGoalTick(update({ ...later, tokensUsed: 24 }), earlier), 'more tokens');
  t.notOk(isGoalTick(update(later, null), earlier), 'outside a turn');
  t.notOk(isGoalTick(update(later), []), 'the first');
});
