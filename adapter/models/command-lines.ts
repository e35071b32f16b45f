import { execFile } from 'node:child_process';
import { readdir, readFile } from 'node:fs/promises';
import { promisify } from 'node:util';

/** The command lines of the processes that run now, as one text. */
export async function commandLines(): Promise<string> {
  if (process.platform !== 'linux') {
    return (await promisify(execFile)('/bin/ps', ['-Aww', '-o', 'command='], { maxBuffer: 2 ** 26 })).stdout;
  }
  let text = '';
  // One at a time, since a read that fails for want of descriptors would pass for a process that has ended.
  for (const name of await readdir('/proc')) {
    if (/^\d+$/.test(name)) text += await readFile(`/proc/${name}/cmdline`, 'latin1').catch(() => '');
  }
  return text;
}
