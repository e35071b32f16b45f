import fc from 'fast-check';
import t from 'tap';
import { planBatch, planSequence } from './plan-sequence.js';
import { shrink } from './shrink.js';
import { anyWishes } from './wishes.js';

const samples = fc.sample(anyWishes(), { seed: 1, numRuns: 500 });

/** The first step that a client could not take. */
function invalidStep(steps) {
  const [loaded, saved, running] = [new Set(), new Set(), new Set()];
  return steps.find((step) => {
    if (step.do === 'restart') return void [loaded, running].forEach((chats) => chats.clear());
    const { chat } = step;
    if (step.do === 'start') return void loaded.add(chat);
    if (step.do === 'fork') {
      loaded.add(chat);
      if (!step.ephemeral) saved.add(chat);
      return !saved.has(step.from);
    }
    if (step.do === 'resume') loaded.add(chat);
    if (step.do === 'resume' || step.do === 'read') return !saved.has(chat);
    if (step.do === 'rename') return !saved.has(chat) && !loaded.has(chat);
    if (['finish', 'interrupt', 'steer'].includes(step.do)) return !running.delete(chat);
    if (step.do === 'pick') return !loaded.has(chat);

    const isIdle = loaded.has(chat) && !running.has(chat);
    if (step.pause) running.add(chat);
    if (!steps.some((other) => other.chat === chat && other.ephemeral)) saved.add(chat);
    return !isIdle;
  });
}

t.test('any wishes give steps that a client could take, alone and merged into a batch', async (t) => {
  t.same(samples.map((wishes) => invalidStep(planSequence(wishes).steps)).filter(Boolean), []);
  t.equal(invalidStep(planBatch(samples.slice(0, 50)).steps), undefined);
});

t.test('every kind of step is generated, and a batch shares its restarts', async (t) => {
  const { steps } = planBatch(samples);
  t.equal(
    [...new Set(steps.map((step) => step.do))].sort().join(' '),
    'finish fork goal interrupt pick read rename restart resume start steer turn',
  );
  t.ok(steps.filter((step) => step.do === 'restart').length < 7);
});

t.test('native and gateway chats each have a good share of the sequences that are compared', async (t) => {
  const compared = samples.map((wishes) => planSequence(wishes)).filter(({ hasTwin }) => hasTwin);
  for (const kind of ['native', 'gateway']) {
    t.ok(
      compared.filter(({ steps }) => steps.some(({ reaches }) => reaches?.kind === kind)).length > samples.length / 5,
      kind,
    );
  }
});

t.test('a failing batch shrinks to the steps that matter', async (t) => {
  const steersAfterRestart = ({ steps }) => {
    const restart = steps.findIndex((step) => step.do === 'restart');
    const early = steps.slice(0, Math.max(restart, 0)).map(({ chat }) => chat);
    return restart !== -1 && steps.slice(restart).some((step) => step.do === 'steer' && early.includes(step.chat));
  };
  const finding = await shrink(samples.slice(0, 100), anyWishes(), async (sequence) => ({
    verdict: steersAfterRestart(sequence) ? 'fail' : 'pass',
  }));
  t.same(
    finding?.sequence.steps.map((step) => step.do),
    ['start', 'turn', 'restart', 'resume', 'turn', 'steer'],
  );
});

t.test('a failure that takes two sequences shrinks to those two', async (t) => {
  const [quiet] = samples.filter((wishes) => !/steer|goal/.test(JSON.stringify(wishes)));
  const only = (action) => ({ crossing: false, wishes: [{ ...quiet.wishes[0], action }] });
  const finding = await shrink([only('steer'), quiet, quiet, only('goal')], anyWishes(), async ({ steps }) => ({
    verdict: ['steer', 'goal'].every((action) => steps.some((step) => step.do === action)) ? 'fail' : 'pass',
  }));
  t.equal(finding?.sequence.steps.map((step) => step.do).join(' '), 'start turn steer start goal');
});

t.test('a failure that does not come back gives no finding', async (t) => {
  t.equal(await shrink(samples.slice(0, 4), anyWishes(), async () => ({ verdict: 'pass' })), undefined);
});
