import { resolvePath } from '../../base/resolve-path.js';

/** The desktop app puts this folder first on the PATH of its SSH commands. */
export const sshCommand = (): string => resolvePath('~/.local/bin/codex');
