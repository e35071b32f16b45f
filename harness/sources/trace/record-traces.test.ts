import t from 'tap';
import { packagePath } from '../../base/paths.js';
import { harnessCli } from '../../testing/harness-cli.js';
import { entriesOf } from '../../testing/trace-files.js';

t.test(
  'a fresh session of the terminal client is recorded without its words, and replays on the older engine',
  async (t) => {
    const cli = harnessCli(t);
    const script = packagePath('dist/harness/sources/trace/record-traces.js');
    const recorded = await cli.run(['run', script, '--baseline', '--grep', 'pick'], {
      LOCKSTEP_TRACES: cli.at('traces'),
    });
    t.equal(recorded.exitCode, 0, recorded.stdout);
    const entries = entriesOf(cli.at('traces/pick-and-chat.jsonl'));
    t.match(entries[0], { source: 'recorded', client: { name: 'codex-tui' }, redacted: true });
    t.equal(entries.filter(({ event }) => event?.type === 'response.completed').length, 3);

    const replayed = await cli.run([
      'replay',
      'traces/pick-and-chat.jsonl',
      '--baseline',
      '--native',
      '0.162.0',
      '--out',
      'out',
    ]);
    t.equal(replayed.exitCode, 0, replayed.stdout);
    t.strictSame(cli.json('out/trace-pick-and-chat.json').cases[0].observed.direct.turns, { completed: 3 });
    t.strictSame(cli.leftovers(), []);
  },
);
