import { readdirSync, readFileSync } from 'node:fs';
import t from 'tap';
import { filesUnder } from '../base/files.js';
import { gateFixture, quick } from '../testing/gate-fixture.js';
import { scenarioFile } from '../testing/harness-cli.js';

t.test('a gate that stops before it runs sets the earlier one aside whole, and leaves the user’s files', async (t) => {
  const { gate, run, configure, write, at } = gateFixture(t, quick('one'));
  const args = ['--out', 'out', '--reporter', 'junit=junit.xml'];
  t.equal((await gate(...args)).exitCode, 0);
  const theirs = ['0.177.4/notes.txt', '0.177.4/transcripts/mine/notes.json', 'comparison.json', 'package.json'];
  for (const name of theirs) write(`out/${name}`, '{}');

  configure({ matrix: [] });
  t.equal((await gate(...args)).exitCode, 2);
  t.equal((await gate(...args)).exitCode, 2, 'and again');
  t.same(
    (await filesUnder(at('out'))).filter((name) => !name.startsWith('.earlier/')),
    theirs,
  );
  t.match(await run(['archive', 'out/.earlier', '--out', 'a.tar.gz']), { stdout: 'a.tar.gz: PASSED' });
  t.equal(readFileSync(at('junit.xml'), 'utf8'), '');
});

t.test('a file of the user’s with the name of a result is not replaced', async (t) => {
  const { gate, run, write, json } = gateFixture(t, quick('one'));
  for (const [name, start] of [
    ['gate.json', gate],
    ['report.html', gate],
    ['mine.json', (...args) => run(['run', 'mine.mjs', '--baseline', ...args])],
    ['after/mine.json', (...args) => run(['compare', '0.177.4', '0.177.4', 'mine.mjs', ...args])],
  ]) {
    write(`for-${name}/${name}`, '"mine"');
    t.match(await start('--out', `for-${name}`), { exitCode: 2, stderr: `${name} is no result of an earlier run` });
    t.equal(json(`for-${name}/${name}`), 'mine');
  }
  // As from an unset variable. It names the current folder.
  write('report.html', '"mine"');
  t.match(await gate('--out', ''), { exitCode: 2, stderr: 'report.html is no result of an earlier run' });
});

t.test('an archive is about the last run in its folder, and one that was killed has not passed', async (t) => {
  const { gate, run, write } = gateFixture(t, quick('one'));
  write('killed.mjs', scenarioFile(quick('dies', `process.kill(process.pid, 'SIGKILL')`)).replace('mine', 'killed'));
  await gate('--out', 'out');
  const beside = ['--out', 'out', '--reporter', 'json=out/summary.json'];
  await run(['run', 'mine.mjs', 'killed.mjs', '--baseline', '--jobs', '1', ...beside]);
  t.match(await run(['archive', 'out', '--out', 'a.tar.gz']), { stdout: 'a.tar.gz: FAILED' });
});

t.test('runs add up in one folder, and a mistyped one costs no receipt', async (t) => {
  const { run, write, at } = gateFixture(t, quick('one'));
  write('other.mjs', scenarioFile(quick('two')).replace('mine', 'other'));
  const codes = [];
  for (const name of ['mine.mjs', 'other.mjs', 'mine.mjs', 'mistyped']) {
    codes.push((await run(['run', name, '--baseline', '--out', 'out'])).exitCode);
  }
  t.same(codes, [0, 0, 0, 2]);
  t.same(readdirSync(at('out')), ['mine.json', 'other.json', 'transcripts']);
});
