import { fileIdentity } from '../../base/file-identity.js';
import { IdleWatch } from '../../base/idle-watch.js';
import { behindLauncher } from '../../engines/engine-paths.js';
import { GATEWAY_SCRIPT } from '../target.js';
import { readWrapper } from '../wrapper.js';
import { sshCommand } from './control-socket.js';

/** Long enough for the proxy to follow a bootstrap that found this listener alive. */
const PAUSE_MS = 2000;

/** Ends a listener that nobody uses once Lockstep, Codex or the registration has changed, so that an update applies. */
export function retirement(engine: string, isWorking: () => Promise<boolean>, end: () => void): IdleWatch {
  const started = installed(engine);
  let told = false;
  const mayEnd = async (): Promise<boolean> => {
    if (installed(engine) === started) return false;
    if (!(await isWorking())) return true;
    if (!told) console.error('gateway: This listener is out of date, and retires when its turns end.');
    told = true;
    return false;
  };
  return new IdleWatch({ pauseMs: PAUSE_MS, mayEnd, end });
}

function installed(engine: string): string {
  return JSON.stringify([
    fileIdentity(GATEWAY_SCRIPT),
    fileIdentity(behindLauncher(engine)),
    readWrapper(sshCommand()),
  ]);
}
