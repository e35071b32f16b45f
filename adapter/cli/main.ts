#!/usr/bin/env node
import { UserError } from '../base/errors.js';
import { runShim, shimOptions } from './shim/run-shim.js';

try {
  // A client waits for `codex-shim` at every launch, so its usual spelling skips the command-line library.
  const options = shimOptions(process.argv.slice(2));
  await (options ? runShim(options) : (await import('./run-program.js')).runProgram());
} catch (error) {
  // The system's errors name their cause and path. Any other is a fault of ours, so its stack is printed.
  const isExplained = error instanceof UserError || (error instanceof Error && 'syscall' in error);
  console.error(isExplained ? `gateway: ${error.message}` : error);
  process.exitCode = 2;
}
