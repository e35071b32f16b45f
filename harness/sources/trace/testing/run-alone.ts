import { packagePath } from '../../../base/paths.js';
import { createContext } from '../../../runner/create-context.js';
import { runCase } from '../../../runner/run-case.js';
import { RUN_DEFAULTS } from '../../../runner/run-options.js';
import { loadTrace } from '../replay/load-trace.js';

const contexts = new Map();

/** Runs a case on the pinned engine, alone unless `options` say otherwise. */
export async function runAlone(testCase, options = { baseline: true }) {
  const key = JSON.stringify(options);
  if (!contexts.has(key))
    contexts.set(key, createContext({ ...RUN_DEFAULTS, ...options }, new AbortController().signal));
  return runCase({ name: 'case', ...testCase }, await contexts.get(key));
}

export const replay = async (file, options?) => runAlone((await loadTrace(file)).cases[0], options);

/** A script that stands in for the engine as an adapter does, and records it. */
export const recorder = (cli, trace) =>
  cli.write(
    'codex',
    `#!/bin/sh\nexec node ${packagePath('dist/harness/cli/main.js')} record --out ${trace} --codex "$LOCKSTEP_ENGINE" -- "$@"`,
    0o755,
  );
