import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { withDir } from 'tmp-promise';
import { sha256OfStream } from '../base/digests.js';
import { CannotRun } from '../base/errors.js';
import { cachePath } from '../base/paths.js';
import { binaryInPackage, platform } from './npm-package.js';
import { CHECKED_FILES, type ReleaseDigests, releaseFolder } from './published-digests.js';

/** Installs a published engine into the cache, once, and gives its binary. */
export async function installEngine(version: string): Promise<string> {
  const folder = releaseFolder(version);
  if (!existsSync(folder)) {
    await mkdir(cachePath('engines'), { recursive: true });
    await withDir(({ path: scratch }) => download(version, scratch, folder), {
      tmpdir: cachePath('engines'),
      unsafeCleanup: true,
    });
  }
  const binary = binaryInPackage(folder);
  if (binary === undefined) throw new CannotRun(`${folder} holds no engine. Delete it, and it is installed again.`);
  return binary;
}

async function download(version: string, scratch: string, folder: string): Promise<void> {
  process.stderr.write(`Installing Codex ${version} into ${folder}\n`);
  // npm checks the tarball against the registry's integrity value.
  const packed = await execa('npm', ['pack', '--loglevel=error', `@openai/codex@${version}-${platform}`], {
    cwd: scratch,
    reject: false,
  });
  if (packed.failed) {
    const reason = packed.stderr.split('\n').slice(0, 2).join(' ').replaceAll('npm error ', '');
    throw new CannotRun(
      `npm could not fetch Codex ${version} for ${platform} (${reason}). "npm view @openai/codex versions" lists the releases.`,
    );
  }

  const { extract, list } = await import('tar');
  const file = path.join(scratch, packed.stdout.trim());
  const hashing: Promise<[string, string]>[] = [];
  await list({
    file,
    filter: (name) => CHECKED_FILES.includes(path.basename(name)) && !name.endsWith('/'),
    noResume: false,
    onReadEntry: (entry) => {
      hashing.push(sha256OfStream(entry).then((digest) => [path.basename(entry.path), digest]));
    },
  });
  await extract({ file, cwd: scratch });

  const digests: ReleaseDigests = Object.fromEntries(await Promise.all(hashing));
  await writeFile(path.join(scratch, 'package', 'digests.json'), JSON.stringify(digests));
  await rename(path.join(scratch, 'package'), folder).catch((error: unknown) => {
    // Another run installed the same release meanwhile.
    if (!existsSync(folder)) throw error;
  });
}
