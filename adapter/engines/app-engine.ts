// Where the desktop app keeps its engine. The places are those of public reports: the app has not been run here.

import { existsSync } from 'node:fs';
import path from 'node:path';
import { resolvePath } from '../config/resolve-path.js';
import { isProgram } from './programs.js';

const RESOURCE_FOLDERS = [
  ...['/Applications', '~/Applications'].flatMap((folder) =>
    ['ChatGPT.app', 'Codex.app'].map((app) => `${folder}/${app}/Contents/Resources`),
  ),
  ...['/usr/lib', '/opt', '/usr/share', '~/.local/lib'].map((folder) => `${folder}/chatgpt/resources`),
];

/** Newest first. The first is a script that runs the second, and has the Code Mode host beside it. */
const LAYOUTS = ['codex-cli/bin/codex', 'codex-cli/CodexCLI.app/Contents/MacOS/codex', 'codex', 'bin/codex'];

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
