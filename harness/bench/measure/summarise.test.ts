import t from 'tap';
import { summarise } from './summarise.js';

t.test('a ratio is of medians, less that of the floor, and is held to its goal', async (t) => {
  const { subjects, ratios } = summarise({
    what: 'time',
    unit: 'ms',
    samples: { mock: [10], ours: [900, 11, 12, 13, 1], theirs: [18, 22] },
    ratios: [
      { of: 'theirs', to: 'ours', above: 'mock', goal: { atLeast: 5 } },
      { of: 'ours', to: 'mock', goal: { atMost: 1.1 } },
    ],
  });
  t.same(subjects.ours, { median: 12, low: 11, high: 13 });
  t.match(ratios, [
    { value: 5, met: true },
    { value: 1.2, met: false },
  ]);
});
