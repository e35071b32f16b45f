import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { filesUnder } from '../../base/files.js';
import { gateFixture, quick } from '../../testing/gate-fixture.js';
import { mergeFolders } from './merge-folders.js';

const CASES =
  ['a', 'b', 'c'].map((name) => quick(name)).join('') +
  quick('d', 'expect(1).toBe(2)') +
  quick('new', '', `notApplicable: ({ native }) => native.version === '0.162.0' && 'Too old.'`);

const withoutTimes = (key, value) => (key === 'durationMs' || key === 'finishedAt' ? undefined : value);
const contents = async (folder) =>
  (await filesUnder(folder)).map((file) => [
    file,
    file.endsWith('.json') && JSON.parse(readFileSync(path.join(folder, file), 'utf8'), withoutTimes),
  ]);

t.test('three merged shards of a gate equal one gate', async (t) => {
  const { gate, run, at } = gateFixture(t, CASES, { matrix: [{ native: '0.177.4' }, { native: '0.162.0' }] });
  await gate('--out', 'whole');
  const shards = [];
  for (const index of [1, 2, 3]) shards.push(await gate('--shard', `${index}/3`, '--out', `s${index}`));
  t.same(
    shards.map(({ exitCode }) => exitCode),
    [1, 0, 1],
  );
  t.match(shards[1].stdout, 'Shard 2/3 of the gate passed: 3 passed, 0 failed');

  t.match(await run(['merge', 's3', 's1', 's2', '--out', 'merged']), {
    exitCode: 1,
    stdout: 'Gate failed: 7 passed, 2 failed, 1 skipped',
  });
  t.strictSame(await contents(at('merged')), await contents(at('whole')));

  t.match(await run(['merge', 's1', 's3', '--out', 'x']), {
    exitCode: 1,
    stderr: 'Nothing was merged: shard 2/3 is missing.',
  });
  const merge = (...names) =>
    mergeFolders(
      names.map((name) => at(name)),
      at('x'),
    );
  await t.rejects(merge('s1', 's2', 's2', 's3'), /shard 2\/3 is doubled/);
  await t.rejects(merge('s1', 'whole'), /whole is not the output of one run with --shard/);
  await t.rejects(mergeFolders([at('s1'), at('s2'), at('s3')], at('s2')), /s2 is among the folders to merge/);
  t.notOk(existsSync(at('x')));
  await t.rejects(mergeFolders([at('s1')], at('whole')), /shard 2\/3 is missing/);
  t.same(
    (await filesUnder(at('whole'))).filter((name) => !name.startsWith('.earlier/')),
    [],
    'a refused merge leaves no earlier verdict',
  );

  rmSync(at('s2/0.162.0/mine.json'));
  t.same(
    (await merge('s1', 's2', 's3')).cases.filter(({ status }) => status === 'missing').map(({ title }) => title),
    ['0.162.0 › mine › c'],
  );
});

t.test('the shards of a plain run merge too, unless they are of different runs', async (t) => {
  const { run, at, json, write } = gateFixture(t, CASES);
  const part = (out, ...args) => run(['run', 'mine.mjs', '--baseline', '--out', out, ...args]);
  await part('whole');
  await part('s1', '--shard', '1/2');
  await part('s2', '--shard', '2/2');
  await mergeFolders([at('s2'), at('s1')], at('merged'));
  t.strictSame(await contents(at('merged')), await contents(at('whole')));

  const mergeEdited = (changes) => {
    cpSync(at('s2'), at('edited'), { recursive: true });
    write('edited/mine.json', JSON.stringify({ ...json('s2/mine.json'), ...changes }));
    return mergeFolders([at('s1'), at('edited')], at('x'));
  };
  await t.rejects(mergeEdited({ scenarioSha256: 'f'.repeat(64) }), /differ in "scenarioSha256"/);
  await t.rejects(mergeEdited({ mode: 'adapter' }), /the shards differ in "mode"/);
  const renamed = json('s2/mine.json').cases.map((found) => ({ ...found, name: `other ${found.name}` }));
  await t.rejects(mergeEdited({ cases: renamed }), /no shard holds the case "b" of mine.json/);
  await t.rejects(mergeEdited({ cases: [] }), /the shards hold 3 cases, but their run has 5/);
  await t.rejects(mergeEdited({ cases: json('s1/mine.json').cases.slice(1) }), /the case "c" of mine.json is doubled/);
});
