import { askEngine } from '../../engines/ask-engine.js';
import { type Finding, findingsAbout } from '../finding.js';

const OLDEST = '0.162.0';

export async function checkEngine(engine: string, stateDirectory: string): Promise<Finding> {
  const { ok, failure } = findingsAbout('engine');
  const version = /^codex\S* (\d+\.\d+\.\d+)/.exec(await askEngine(engine, ['--version'], stateDirectory))?.[1];
  if (!version) return failure(`${engine} is not Codex.`, 'Give the path of the Codex binary.');
  if (version.localeCompare(OLDEST, 'en', { numeric: true }) < 0) {
    return failure(`${engine} is Codex ${version}, and Lockstep needs ${OLDEST} or later.`, 'Update Codex.');
  }
  return ok(`Codex ${version} at ${engine}.`);
}
