import { scopeName } from '../../base/digest.js';
import { resolvePath } from '../../base/resolve-path.js';
import { codexHome } from '../../engines/engine-paths.js';

/** The SSH listener's socket, in a control home of its own for each pair of gateway config and Codex home. */
export function controlSocket(configFile: string): string {
  return resolvePath(`~/.local/state/gw-ssh/${scopeName(configFile, codexHome())}/control.sock`);
}
