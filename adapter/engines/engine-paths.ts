import { accessSync, constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import path from 'node:path';
import { UserError } from '../base/errors.js';
import { resolvePath } from '../base/resolve-path.js';

// Where the desktop app keeps its engine. The places are those of public reports: the app has not been run here.
const RESOURCE_FOLDERS = [
  ...['/Applications', '~/Applications'].flatMap((folder) =>
    ['ChatGPT.app', 'Codex.app'].map((app) => `${folder}/${app}/Contents/Resources`),
  ),
  ...['/usr/lib', '/opt', '/usr/share', '~/.local/lib'].map((folder) => `${folder}/chatgpt/resources`),
];
/** Newest first. The first is a script that runs the second, and has the Code Mode host beside it. */
const LAYOUTS = ['codex-cli/bin/codex', 'codex-cli/CodexCLI.app/Contents/MacOS/codex', 'codex', 'bin/codex'];

/** The home of an engine that this process starts. */
export function codexHome(): string {
  return path.resolve(process.env.CODEX_HOME || path.join(homedir(), '.codex'));
}

/** The absolute path of the program that a shell would run for this word. */
export function locateProgram(word: string): string {
  return (word.includes(path.sep) ? undefined : programsNamed(word)[0]) ?? resolvePath(word);
}

/** Every program of this name on the PATH, in the order in which a shell would find them. */
export function programsNamed(name: string): string[] {
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.join(folder, name)).filter(isProgram);
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The binary behind npm's `codex`, which is a script that needs `node` on the PATH and has no Code Mode host beside it.
 * Any other path comes back as it is.
 */
export function behindLauncher(engine: string): string {
  try {
    const script = realpathSync.native(engine);
    if (!script.endsWith('/bin/codex.js')) return engine;
    const manifest = createRequire(script).resolve(`@openai/codex-${process.platform}-${process.arch}/package.json`);
    const vendor = path.join(path.dirname(manifest), 'vendor');
    return realpathSync.native(path.join(vendor, ...readdirSync(vendor).slice(0, 1), 'bin/codex'));
  } catch {
    // Running the path gives a better message than we could.
    return engine;
  }
}

/** The file that really runs when `engine` is started. */
export function engineBinary(engine: string): string {
  try {
    return realpathSync.native(behindLauncher(engine));
  } catch (cause) {
    throw new UserError(`There is no engine at ${engine}. Install Codex again, or check "gatewayEngine".`, { cause });
  }
}

/** The engine of the desktop app on this machine, if there is one. */
export function appEngine(): string | undefined {
  return RESOURCE_FOLDERS.flatMap((folder) => enginesIn(resolvePath(folder))).find(isProgram);
}

/** Updates have renamed the app and moved its engine. A stored path into the app follows; any other stays as it is. */
export function followAppUpdate(engine: string): string {
  if (existsSync(engine)) return engine;
  const [, resources, layout = ''] =
    /^(.*\/(?:(?:ChatGPT|Codex)\.app\/Contents\/R|chatgpt\/r)esources)\/(.*)$/s.exec(engine) ?? [];
  if (resources === undefined || !LAYOUTS.includes(layout)) return engine;
  return enginesIn(resources).find(isProgram) ?? appEngine() ?? engine;
}

function enginesIn(resources: string): string[] {
  return LAYOUTS.map((layout) => path.join(resources, layout));
}
