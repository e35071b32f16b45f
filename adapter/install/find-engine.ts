import { createRequire } from 'node:module';
import { UserError } from '../base/errors.js';
import { appEngine, isProgram, locateProgram, programsNamed } from '../engines/engine-paths.js';
import { readWrapper } from './wrapper.js';

/** Whose engine to take where there are two. */
export type Client = 'terminal' | 'app';

/**
 * The user's Codex: the one that `--codex` names, else the one on the PATH, the desktop app's, or the one installed with
 * Lockstep. Links are not resolved, so that a path which is stored goes on naming the newest version.
 */
export function findEngine(typed?: string, prefer: Client = 'terminal'): string {
  if (typed !== undefined) return checkEngine(locateProgram(typed));

  const onPath = programsNamed('codex').map((file) => readWrapper(file)?.engine ?? file);
  const inApp = appEngine() ?? [];
  const candidates = prefer === 'app' ? [inApp, onPath] : [onPath, inApp];
  return candidates.flat().find(isProgram) ?? createRequire(import.meta.url).resolve('@openai/codex/bin/codex.js');
}

function checkEngine(engine: string): string {
  if (!isProgram(engine)) {
    throw new UserError(`There is no program at ${engine}. Give --codex the path of the Codex binary.`);
  }
  const wrapper = readWrapper(engine);
  if (wrapper) throw new UserError(`${engine} leads back to Lockstep. Use --codex ${wrapper.engine} instead.`);
  return engine;
}
