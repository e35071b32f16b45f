import t from 'tap';
import { exitNotice } from './exit-notices.js';

const command = { command: 'make', processId: '7', exitCode: 0, aggregatedOutput: 'ok\n' };

t.test('a notice names the command, its session and its exit code, and has its output', async (t) => {
  t.equal(
    exitNotice(command),
    'A command that you left running, with session ID 7, exited with code 0. Its session is closed.\n' +
      'Command: make\nOutput:\nok\n',
  );
  t.match(exitNotice({ ...command, exitCode: null, aggregatedOutput: null }), /has ended\.[^]*Output:\n$/);
});

t.test('a long output keeps its end, and no character is cut in half', async (t) => {
  const text = exitNotice({ ...command, command: `x${'🍑'.repeat(5000)}`, aggregatedOutput: `${'🍑'.repeat(1e5)}!` });
  t.match(text, /End of the output:\n.*🍑!$/u);
  t.ok(text.length < 18_000);
  t.ok(text.isWellFormed());
});
