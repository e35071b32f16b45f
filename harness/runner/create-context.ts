import path from 'node:path';
import { parseArgsStringToArgv } from 'string-argv';
import { packageDigest, sha256 } from '../base/digests.js';
import { CannotRun } from '../base/errors.js';
import { isFile } from '../base/files.js';
import { packagePath, userPath } from '../base/paths.js';
import { fileDigest } from '../engines/file-digest.js';
import { nativeModels } from '../engines/native-rows.js';
import { installedDependencies } from '../engines/npm-package.js';
import { resolveEngine } from '../engines/resolve-engine.js';
import type { RunOptions } from './run-options.js';
import type { Adapter, RunContext } from './stage/run-context.js';

/** Resolves the engines, the native catalog and the adapter that a command's options name. */
export async function createContext(options: RunOptions, signal: AbortSignal): Promise<RunContext> {
  const native = await resolveEngine(options.native);
  const [gateway, models, adapter] = await Promise.all([
    options.gateway === undefined ? native : resolveEngine(options.gateway),
    nativeModels(native, options.catalog),
    options.baseline ? undefined : resolveAdapter(options.adapter),
  ]);
  return {
    engines: { native, gateway },
    native: models,
    adapter,
    private: options.private ?? false,
    timeoutMs: options.timeout * 1000,
    keep: options.keep ?? false,
    signal,
  };
}

/** The adapter that `--adapter` names, else Lockstep's own. */
export const resolveAdapter = (command?: string): Promise<Adapter> =>
  command === undefined ? lockstep() : custom(command);

async function lockstep(): Promise<Adapter> {
  return {
    name: 'lockstep',
    sha256: sha256([await packageDigest('dist/adapter'), ...installedDependencies()].join('\n')),
    command: ({ engine, config }) => [
      process.execPath,
      packagePath('dist/adapter/cli/main.js'),
      'codex-shim',
      '--config',
      config,
      '--codex',
      engine,
      '--',
    ],
  };
}

async function custom(command: string): Promise<Adapter> {
  // The adapter runs in a private folder, so the files that its command names are made absolute.
  const words = parseArgsStringToArgv(command).map((word) => (isFile(userPath(word)) ? userPath(word) : word));
  const [program, ...args] = words;
  if (program === undefined)
    throw new CannotRun('--adapter is empty. Give it a command, such as "node my-adapter.js".');
  const digests = await Promise.all(
    [onPath(program) ?? program, ...args].map(async (word) => (isFile(word) ? fileDigest(word) : word)),
  );
  return { name: 'custom', sha256: sha256(digests.join('\n')), command: () => words };
}

const onPath = (program: string): string | undefined =>
  process.env.PATH?.split(path.delimiter)
    .map((folder) => path.resolve(folder, program))
    .find(isFile);
