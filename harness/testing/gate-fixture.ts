import path from 'node:path';
import { cachePath } from '../base/paths.js';
import { harnessCli, scenarioFile } from './harness-cli.js';

/** A case that starts no engine, for tests of the gate's own rules. */
export const quick = (name, body = '', options = '') =>
  `test(${JSON.stringify(name)}, { autoStart: false, ${options} }, async (app) => { ${body} });`;

/** A project with one scenario, an adapter that changes nothing, and a gate config for them. */
export function gateFixture(t, cases, config = {}) {
  const cli = harnessCli(t);
  cli.write('mine.mjs', scenarioFile(cases));
  cli.write('adapter.sh', '#!/bin/sh\nexec "$LOCKSTEP_ENGINE" "$@"\n', 0o755);
  const configure = (changes) =>
    cli.write(
      'gate.config.json',
      JSON.stringify({
        version: 1,
        matrix: [{ native: '0.177.4' }],
        scenarios: ['mine.mjs'],
        traces: [],
        selfcheck: false,
        ...config,
        ...changes,
      }),
    );
  configure({});
  // One cache for all runs saves hashing the engines each time.
  const run = (args, env = {}) => cli.run(args, { XDG_CACHE_HOME: SHARED_CACHE, ...env });
  const gate = (...args) => run(['gate', '--config', 'gate.config.json', '--adapter', './adapter.sh', ...args]);
  return { ...cli, run, configure, gate };
}

const SHARED_CACHE = path.dirname(cachePath());
