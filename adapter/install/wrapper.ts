import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { UserError } from '../base/errors.js';
import { shellWord } from '../base/shell-word.js';
import { behindLauncher } from '../engines/engine-paths.js';
import { GATEWAY_SCRIPT } from './target.js';

const MARK = '#!/bin/sh\n# Lockstep wrapper ';
const MAX_BYTES = 2 ** 16;

/** A script that stands where `codex` would. Its second line holds these fields, so it is its own record. */
export interface Wrapper {
  version: 1;
  node: string;
  script: string;
  config: string;
  engine: string;
  ssh: boolean;
  /** Set if the user named the engine with `--codex`. */
  chosen?: boolean;
}

/** Writes a wrapper, in place of nothing or of another wrapper. */
export async function writeWrapper(
  file: string,
  target: Pick<Wrapper, 'config' | 'engine' | 'ssh' | 'chosen'>,
): Promise<void> {
  if (isTaken(file)) {
    throw new UserError(
      `${file} is not Lockstep's, so it is left alone. Move it elsewhere and try again. ` +
        'If it is Codex, give its new path as --codex.',
    );
  }
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await mkdir(path.dirname(file), { recursive: true, mode: 0o755 });
  const wrapper: Wrapper = { version: 1, node: process.execPath, script: GATEWAY_SCRIPT, ...target };
  await writeFileAtomic(file, wrapperText(wrapper), { mode: 0o755 });
}

/** Undefined unless the file, or what it links to, is a wrapper. */
export function readWrapper(file: string): Wrapper | undefined {
  try {
    const stats = statSync(file);
    const text = stats.isFile() && stats.size < MAX_BYTES ? readFileSync(file, 'utf8') : '';
    if (!text.startsWith(MARK)) return undefined;
    return JSON.parse(text.slice(MARK.length, text.indexOf('\n', MARK.length))) as Wrapper;
  } catch {
    return undefined;
  }
}

/** Whether something other than a wrapper is there. A link is someone else's, wherever it leads. */
export function isTaken(file: string): boolean {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  return stats !== undefined && (stats.isSymbolicLink() || readWrapper(file) === undefined);
}

/** Moves a wrapper to the trash, and says whether there was one. */
export async function removeWrapper(file: string): Promise<boolean> {
  if (!existsSync(file) || isTaken(file)) return false;
  const { default: trash } = await import('trash');
  await trash(file, { glob: false });
  return true;
}

// Node is named absolutely, because neither the Dock nor an SSH command has the user's PATH.
function wrapperText(wrapper: Wrapper): string {
  const [node, script, config, engine] = [wrapper.node, wrapper.script, wrapper.config, wrapper.engine].map(shellWord);
  // npm's `codex` is a script, which would miss Node as much as we do.
  const binary = shellWord(behindLauncher(wrapper.engine));
  return `${MARK}${JSON.stringify(wrapper)}
if [ -x ${node} ] && [ -f ${script} ]; then
  exec ${node} ${script} codex-shim${wrapper.ssh ? ' --ssh' : ''} --config ${config} --codex ${engine} -- "$@"
fi
echo 'Lockstep or its Node has moved, so Codex runs without it. Run: gateway doctor' >&2
[ ! -x ${binary} ] || exec ${binary} "$@"
exec ${engine} "$@"
`;
}
