import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { shimOptions } from '../cli/shim/run-shim.js';
import { executorArguments, parseArguments, sessionAddress } from './codex-arguments.js';

const words = (line) => line.split(' ');

t.test('only app-server with no subcommand is a session', async (t) => {
  const addresses = {
    'app-server': 'stdio://',
    '-c a=1 app-server --analytics-default-enabled -cb=2': 'stdio://',
    'app-server --listen unix://': 'unix://',
    'app-server --listen=ws://127.0.0.1:1': 'ws://127.0.0.1:1',
    '-c app-server --version': undefined,
    '-m app-server': undefined,
    'exec app-server': undefined,
    '-- app-server': undefined,
    'app-server proxy': undefined,
    'app-server --print-startup-config': undefined,
    'app-server --help': undefined,
  };
  for (const [line, address] of Object.entries(addresses)) t.equal(sessionAddress(words(line)), address, line);
});

t.test("our settings follow the client's last -c, on whichever side of app-server that is", async (t) => {
  const executor = (line) => executorArguments(words(line), ['ours=1']).join(' ');
  t.equal(executor('-c a=1 app-server --enable x'), '-c a=1 -c ours=1 app-server --enable x');
  t.equal(executor('-c a=1 app-server --config=b=2'), '-c a=1 app-server --config=b=2 -c ours=1');
  t.equal(executor('app-server --listen unix:// --startup-sign-out'), '-c ours=1 app-server');
  t.equal(executor('exec -c a=1 resume --last -cb=2 -i x.png'), 'exec -c a=1 resume --last -cb=2 -c ours=1 -i x.png');
  t.equal(executor('exec -- -c a=1'), '-c ours=1 exec -- -c a=1');
});

t.test('no word is lost, changed or reordered', async () => {
  const word = fc.oneof(fc.string(), fc.constantFrom('-c', '--config', '-cx=1', '--enable=', 'app-server', '--', '-'));
  const property = fc.property(fc.array(word), (args) => {
    assert.deepEqual(
      parseArguments(args).flatMap(({ words }) => words),
      args,
    );
    assert.deepEqual(shimOptions(['codex-shim', '--codex', 'c', '--', ...args])?.args, args);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

t.test('the quick reading of codex-shim leaves every unusual spelling to the full parser', async (t) => {
  t.same(shimOptions(words('codex-shim --config f --codex c -- exec')), { codex: 'c', config: 'f', args: ['exec'] });
  for (const line of ['--codex c', '--codex=c --', '--config f --', '--codex c --help --', '--codex c --x y --']) {
    t.equal(shimOptions(words(`codex-shim ${line}`)), undefined, line);
  }
});
