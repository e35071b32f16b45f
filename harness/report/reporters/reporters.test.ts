import { readFileSync } from 'node:fs';
import t from 'tap';
import { Parser } from 'tap-parser';
import { gateFixture, quick } from '../../testing/gate-fixture.js';

const NAME = 'a <b> & "c" # SKIP | 100%, d: e';
const MESSAGE = 'first\n::error::second ``` ]]> \u0000 <x>';

const { run, at, json } = gateFixture(
  t,
  quick('holds') +
    quick(NAME, `throw new Error(${JSON.stringify(MESSAGE)})`) +
    quick('is new', '', `notApplicable: () => 'Too old.'`),
);
const read = (name) => readFileSync(at(name), 'utf8');
const toFiles = ['tap', 'junit', 'json'].flatMap((name) => ['--reporter', `${name}=results/${name}`]);
const { exitCode, stdout } = await run(['run', 'mine.mjs', '--baseline', '--reporter', 'github', ...toFiles], {
  GITHUB_STEP_SUMMARY: at('summary.md'),
});

t.test('JSON has the verdict, the counts and each case', async (t) => {
  t.equal(exitCode, 1);
  t.hasStrict(json('results/json'), {
    summaryVersion: 1,
    verdict: 'fail',
    counts: { passed: 1, failed: 1, 'not-applicable': 1 },
    cases: [{ status: 'passed' }, { name: NAME, detail: `Without the adapter: ${MESSAGE}` }, { reason: 'Too old.' }],
  });
});

t.test('a TAP parser reads back the names and the failure', async (t) => {
  const [, results] = Parser.parse(read('results/tap')).find(([event]) => event === 'complete');
  t.hasStrict(results, { ok: false, count: 3, fail: 1, skip: 1 });
  t.hasStrict(results.failures, [{ name: `mine › ${NAME}`, diag: { message: `Without the adapter: ${MESSAGE}` } }]);
});

t.test('JUnit holds only characters that XML allows', async (t) => {
  const xml = read('results/junit');
  t.match(xml, '<testsuites tests="3" failures="1" errors="0" skipped="1">');
  t.match(xml, 'name="a &lt;b> &amp; &quot;c&quot; # SKIP | 100%, d: e"');
  t.match(xml, ']]]]><![CDATA[> \uFFFD <x>');
});

t.test(
  'GitHub gets one annotation, a log in which commands are off, and a summary in which text stays text',
  async (t) => {
    const [annotation, stop, ...log] = stdout.split('\n');
    t.match(
      annotation,
      '::error title=mine › a <b> & "c" # SKIP | 100%25%2C d%3A e::Without the adapter: first%0A::error::second',
    );
    t.equal(log.at(-1), `::${stop.replace('::stop-commands::', '')}::`);
    t.match(read('summary.md'), '| mine | **1 failed**, 1 skipped, 1 passed |');
    t.match(read('summary.md'), `### mine › a \\<b\\> \\& "c" \\# SKIP \\| 100%, d: e\n\n\`\`\`\`text\nWithout`);
  },
);

t.test('an unknown reporter, and two for stdout, are refused', async (t) => {
  t.match(await run(['run', '--reporter', 'xml']), {
    exitCode: 2,
    stderr: 'Choose from terminal, json, tap, junit, github, markdown.',
  });
  t.match(await run(['run', '--reporter', 'tap', '--reporter', 'json']), {
    exitCode: 2,
    stderr: 'Only one reporter can print to stdout.',
  });
});
