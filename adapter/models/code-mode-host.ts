import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../base/errors.js';
import { engineVersion } from '../engines/ask-engine.js';

// From the published npm packages. The engine's size tells such a build from another of the same version.
const RELEASES = [
  {
    version: '0.177.4',
    engineBytes: 300_694_200,
    host: '474a5207b4124f527318bf391460727269e56a9654238f412009926824e62052',
  },
  {
    version: '0.162.0',
    engineBytes: 294_410_952,
    host: '4c1984f440b743db476002c6364a31b2d8c437bebd628e9cb676d4742fcb1d8c',
  },
];

/** Where the engine looks for the program that runs Code Mode scripts. */
export function codeModeHost(binary: string): string {
  // On a Mac the engine may be a bundle of its own, inside a package whose `bin` has the host.
  const folder = path.dirname(binary).replace(/\/CodexCLI\.app\/Contents\/MacOS$/, '/bin');
  return path.join(folder, 'codex-code-mode-host');
}

/** Refuses a host that is not the one released with its engine. A release that is not known here cannot be checked. */
export async function verifyCodeModeHost(binary: string, stateDirectory: string): Promise<void> {
  const { size } = statSync(binary);
  const release = RELEASES.find(({ engineBytes }) => engineBytes === size);
  if (!release || release.version !== (await engineVersion(binary, stateDirectory))) return;

  const host = codeModeHost(binary);
  const hash = createHash('sha256');
  await pipeline(createReadStream(host, { highWaterMark: 2 ** 18 }), hash);
  if (hash.digest('hex') === release.host) return;
  throw new UserError(
    `${host} is not the file released with Codex ${release.version}. ` +
      'Install Codex again, or remove that file to go on without Code Mode.',
  );
}
