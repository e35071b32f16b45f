import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { CannotRun } from '../../../base/errors.js';
import { packagePath } from '../../../base/paths.js';
import { readTrace } from '../../../protocol/read-trace.js';
import { aliasConfig } from '../plan/aliases.js';
import { planSteps } from '../plan/plan-steps.js';
import { findStandIns } from '../plan/stand-ins.js';
import { whyNoTwin } from '../plan/why-no-twin.js';
import { confineRequest } from './confine-request.js';

const file = path.join(t.testdir(), 'trace.jsonl');

t.test('a damaged recording is planned or refused with a message, and never crashes', async (t) => {
  const lines = readFileSync(packagePath('traces/terminal/approve-and-interrupt.jsonl'), 'utf8')
    .split('\n')
    .filter((line) => line !== '' && line.length < 2000);
  const graft = (line, where, value) => {
    let count = 0;
    return JSON.stringify(JSON.parse(line), (_, own) => (++count === where ? value : own));
  };
  const damage = fc.oneof(
    {
      weight: 30,
      arbitrary: fc.tuple(fc.integer({ min: 7, max: 16 }), fc.jsonValue({ maxDepth: 2 })).map(
        ([where, value]) =>
          (line) =>
            graft(line, where, value),
      ),
    },
    {
      weight: 1,
      arbitrary: fc.tuple(fc.nat(200), fc.string({ unit: 'binary' })).map(
        ([at, junk]) =>
          (line) =>
            line.slice(0, at) + junk,
      ),
    },
  );
  let planned = 0;
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(lines.length - 1), damage), { minLength: 5, maxLength: 20 }), (damages) => {
      const at = new Map(damages);
      writeFileSync(file, lines.map((line, index) => at.get(index)?.(line) ?? line).join('\n'));
      try {
        const steps = planSteps(readTrace(file), () => undefined);
        const calls = steps.filter(({ kind }) => kind === 'call');
        for (const { request } of calls) confineRequest(request.method, request.params, () => undefined);
        whyNoTwin(steps, findStandIns(steps));
        aliasConfig(steps);
        planned++;
      } catch (error) {
        if (!(error instanceof CannotRun && /^Line \d+ of /.test(error.message))) throw error;
      }
    }),
    { seed: 3, numRuns: 300 },
  );
  t.ok(planned > 50 && planned < 300, `${planned} of 300 were planned`);
});
