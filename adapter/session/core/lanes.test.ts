import { setImmediate } from 'node:timers/promises';
import t from 'tap';
import { Valve } from '../../wire/peer.js';
import { Lanes } from './lanes.js';

function setUp() {
  const log = [];
  const lanes = new Lanes(new Valve({ pause: () => log.push('pause'), resume: () => log.push('resume') }));
  let release;
  lanes.add('held', 0, (done) => new Promise(() => (release = done)));
  return { lanes, log, release };
}

t.test('a request waits for earlier ones about its chat, and for no others', async (t) => {
  const { lanes, log, release } = setUp();
  for (const [key, name] of [
    ['held', 'first'],
    ['held', 'second'],
    ['other', 'other'],
  ])
    lanes.add(key, 0, () => void log.push(name));
  t.same(log, ['other']);
  release();
  await lanes.settled();
  t.same(log, ['other', 'first', 'second']);
});

t.test('the client is paused while too much waits', async (t) => {
  const { lanes, log, release } = setUp();
  for (let count = 0; count < 3; count++) lanes.add('held', 16 * 2 ** 20, () => {});
  t.same(log, ['pause']);
  release();
  await setImmediate();
  t.same(log, ['pause', 'resume']);
});
