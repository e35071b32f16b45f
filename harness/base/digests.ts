import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { filesUnder } from './files.js';
import { packagePath } from './paths.js';

export const sha256 = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

export async function sha256OfStream(stream: AsyncIterable<Uint8Array>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of stream) hash.update(chunk);
  return hash.digest('hex');
}

/** One digest for the code and traces in these folders of the package. It is the same on every machine. */
export async function packageDigest(...folders: string[]): Promise<string> {
  const lines: string[] = [];
  for (const folder of folders) {
    const files = (await filesUnder(packagePath(folder))).filter((file) => /\.js(onl?)?$/.test(file));
    const line = async (file: string): Promise<string> =>
      `${sha256(await readFile(packagePath(folder, file)))} ${folder}/${file}`;
    lines.push(...(await Promise.all(files.map(line))));
  }
  return sha256(lines.join('\n'));
}
