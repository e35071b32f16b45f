import t from 'tap';
import { Patience } from './wait.js';

/** How often and for how long a fault that never ends is tried. */
function outlast(failure, extent = 'full') {
  const patience = new Patience(extent);
  let [tries, now] = [1, 0];
  for (let pause; (pause = patience.pauseMs(failure, now)) !== undefined; tries++) now += pause;
  return { tries, seconds: now / 1000 };
}

t.test('each fault is tried at least as often and as long as Codex alone tries it, and then given up', async (t) => {
  for (const [failure, tries, least, most] of [
    [{ kind: 'busy' }, 30, 25, 35],
    [{ kind: 'busy', waitMs: 3000 }, 30, 87, 90],
    [{ kind: 'broken' }, 6, 7, 10],
    [{ kind: 'denied' }, 6, 7, 10],
    [{ kind: 'limit' }, 6, 60, 70],
    [{ kind: 'limit', waitMs: 10 }, 6, 60, 70],
    [{ kind: 'limit', waitMs: 90_000 }, 6, 450, 450],
    [{ kind: 'unreachable' }, 30, 60, 65],
    [{ kind: 'loading' }, 30, 600, 605],
    [{ kind: 'offline' }, 30, 600, 605],
  ]) {
    const outcome = outlast(failure);
    t.ok(
      outcome.tries >= tries && outcome.seconds >= least && outcome.seconds <= most,
      JSON.stringify([failure, outcome]),
    );
  }
});

t.test('what will not pass is not tried again, and other programs than Codex are kept only briefly', async (t) => {
  t.equal(outlast({ kind: 'lasting' }).tries, 1);
  t.equal(outlast({ kind: 'limit', waitMs: 3_600_000 }).tries, 1);
  t.same(outlast({ kind: 'busy' }, 'brief'), { tries: 3, seconds: 1.5 });
});
