import { readFileSync } from 'node:fs';
import path from 'node:path';
import { CannotRun } from '../../../harness/base/errors.js';
import { isFile } from '../../../harness/base/files.js';
import { cachePath, packagePath } from '../../../harness/base/paths.js';

/** The name of its package in conda-forge. */
export type ServerName = 'llama.cpp' | 'ollama';

type Pins = Record<ServerName, { program: string; version: string }>;

const pins = JSON.parse(readFileSync(packagePath('scenarios', 'local-servers.json'), 'utf8')) as Pins;

/** Each has a folder of its own, because Ollama crashes if it finds llama.cpp's libraries beside it. */
const folderOf = (name: ServerName): string => cachePath('servers', `${name}-${pins[name].version}`);

/** The pinned release in the cache, else whichever is on the PATH. */
function findServer(name: ServerName): string | undefined {
  const folders = [path.join(folderOf(name), 'bin'), ...(process.env.PATH ?? '').split(path.delimiter)];
  return folders.map((folder) => path.resolve(folder, pins[name].program)).find(isFile);
}

export function serverProgram(name: ServerName): string {
  const program = findServer(name);
  if (!program)
    throw new CannotRun(`${name} is not installed, and in CI its cases may not be skipped. ${advice(name)}`);
  return program;
}

/** Why a case that needs this server is skipped. In CI it never is: there it runs, and fails. */
export function skipWithout(name: ServerName): string | false {
  return !process.env.CI && !findServer(name) && `Skipped, because ${name} is not installed. ${advice(name)}`;
}

function advice(name: ServerName): string {
  const { program, version } = pins[name];
  const folder = `"\${XDG_CACHE_HOME:-$HOME/.cache}/lockstep/servers/${name}-${version}"`;
  return `Put ${program} on the PATH, or run: micromamba create -y -p ${folder} -c conda-forge '${name}=${version}=cpu*'`;
}
