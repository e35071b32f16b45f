import { readdirSync } from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { packagePath } from '../../../base/paths.js';
import { resolveEngine } from '../../../engines/resolve-engine.js';
import { fillShape, loadShape } from '../../../protocol/shape.js';
import { engineSchema } from './engine-schema.js';
import { frameChecker } from './frame-checker.js';

const check = frameChecker(await engineSchema(await resolveEngine()));
const problems = (method, value, part = 'params') => check({ method, part, value }).problems;

t.test("every request in traces/desktop fits the pinned engine's schema", async (t) => {
  for (const file of readdirSync(packagePath('traces/desktop'))) {
    const shape = loadShape(`desktop/${path.basename(file, '.jsonl')}`);
    const placeholders = [...JSON.stringify(shape.params ?? {}).matchAll(/\{\{(\w+)\}\}/g)].map(([, name]) => [
      name,
      name,
    ]);
    const params = fillShape(shape, { ...Object.fromEntries(placeholders), ...shape.defaults });
    t.same(problems(shape.method, params), [], file);
  }
});

t.test('a frame that does not fit is named by its place, inside a union too', async (t) => {
  t.same(problems('turn/start', { input: [] }), ["must have required property 'threadId'"]);
  t.same(problems('turn/start', { threadId: 't', input: [{ type: 'localImage', path: 1 }] }), [
    '/input/*/path must be string',
  ]);
  t.same(problems('config/batchWrite', { status: 'ok', version: 1, filePath: '/a' }, 'result'), [
    '/version must be string',
  ]);
});

t.test('a field or a method that the engine does not know is a problem, and a key of a map is not', async (t) => {
  t.same(problems('thread/start', { modle: 'a', config: { anything: 1 } }), [
    'ThreadStartParams.modle is not in the schema',
  ]);
  t.same(problems('thread/begin', {}), ['the method is not in the schema']);
});

t.test('a frame uses its method, its fields and its enum values', async (t) => {
  const value = { threadId: 't', input: [{ type: 'text', text: 'Hello.' }], summary: 'auto' };
  const { uses } = check({ method: 'turn/start', part: 'params', value });
  for (const name of ['turn/start', 'UserInput=text', 'UserInput(text).text', 'ReasoningSummary=auto'])
    t.ok(uses.includes(name), name);
  t.notOk(uses.includes('TurnStartParams.model'));
});
