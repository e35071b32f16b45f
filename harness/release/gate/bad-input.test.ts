import { existsSync } from 'node:fs';
import t from 'tap';
import { resolveEngine } from '../../engines/resolve-engine.js';
import { gateFixture, quick } from '../../testing/gate-fixture.js';
import { loadGateConfig } from './load-gate-config.js';

t.test('an unverified engine and a case that no pair runs are refused before anything runs', async (t) => {
  const { gate, write, at } = gateFixture(t, quick('one') + quick('never', '', `notApplicable: () => 'No.'`));
  write('codex', `#!/bin/sh\nexec '${(await resolveEngine()).path}' "$@"\n`, 0o755);
  const { exitCode, stderr } = await gate('--native', './codex', '--out', 'out');
  t.equal(exitCode, 1);
  t.match(stderr, /The engine 0.177.4 \(\w{12}\) is unverified/);
  t.match(stderr, 'mine › never is skipped on every engine pair.');
  t.notOk(existsSync(at('out')));
});

t.test('a known failure that names no case, and a pair that is there twice, are named', async (t) => {
  const { gate, write, configure } = gateFixture(t, quick('a turn ends'), { knownFailures: 'known.json' });
  write(
    'known.json',
    JSON.stringify({
      version: 1,
      failures: [{ scenario: 'mine', case: 'a turn end', symptoms: ['No.'], reason: 'Why.' }],
    }),
  );
  t.match(await gate(), { exitCode: 2, stderr: /"mine › a turn end" is no case .* did you mean "mine › a turn ends"/ });

  configure({ matrix: [{ native: '0.177.4' }, { native: '0.177.4', gateway: '0.177.4' }] });
  t.match(await gate(), { exitCode: 2, stderr: 'harness: The matrix holds 0.177.4 twice. Remove one.' });
});

t.test('a config is read as editors save it, and each fault in it is named', async (t) => {
  const { write, configure } = gateFixture(t, '');
  const saved = write('saved.json', '\uFEFF{\r\n"version": 1,\r\n\r\n"matrix": [{ "native": "0.162.0" }]\r\n}\r\n');
  t.match(await loadGateConfig(saved), { matrix: [{ native: '0.162.0' }], retries: 1, allowFlaky: false });

  write('0.177.4/mine.json', '{}');
  t.equal((await loadGateConfig(configure({}))).matrix[0].native, '0.177.4', "a leg's folder is no engine");

  await t.rejects(loadGateConfig(configure({ matrix: [] })), /is not valid \(matrix: Too small/);
  await t.rejects(loadGateConfig(configure({ retry: 2 })), /Unrecognized key: "retry"/);
  await t.rejects(loadGateConfig(configure({ knownFailures: 'known.json' })), /known.json cannot be read: ENOENT/);
  await t.rejects(
    loadGateConfig(configure({ matrix: [{ native: '0.177.4', scenarios: ['framing'] }] })),
    /"scenarios" and "traces" of .* would never run/,
  );
  write('known.json', JSON.stringify({ version: 1, failures: [{ scenario: 'a', case: 'b', reason: ' ' }] }));
  await t.rejects(
    loadGateConfig(configure({ knownFailures: 'known.json' })),
    /symptoms: quote the failure.*failures.0.reason: give the reason/,
  );
});
