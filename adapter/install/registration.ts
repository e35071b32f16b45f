import { existsSync } from 'node:fs';
import { followAppUpdate } from '../engines/engine-paths.js';
import { type Finding, findingsAbout } from './finding.js';
import { GATEWAY_SCRIPT } from './target.js';
import type { Wrapper } from './wrapper.js';

/** A way of making a client start the adapter. Each change gives a sentence for the user, and may be repeated. */
export interface Registration {
  register: (target: { config: string; engine: string; chosen: boolean }) => Promise<string>;
  status: () => Promise<Finding[]>;
  unregister: () => Promise<string>;
}

/** Whether everything that a wrapper names is still there. */
export function checkWrapper(subject: 'desktop' | 'ssh', file: string, wrapper: Wrapper): Finding {
  const { ok, warning, failure } = findingsAbout(subject);
  const { node, script, config } = wrapper;
  const engine = followAppUpdate(wrapper.engine);
  const missing = [node, script, engine, config].find((name) => !existsSync(name));
  const fix = `Run \`gateway ${subject} register\` again.`;
  if (missing) return failure(`${file} needs ${missing}, which has gone.`, fix);
  if (script !== GATEWAY_SCRIPT) return warning(`${file} runs another copy of Lockstep, ${script}.`, fix);
  return ok(`${file} runs ${engine} with ${config}.`);
}
