import { execFile } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { awakeTimeout } from '../base/awake-timeout.js';
import { errorCode, errorMessage, UserError } from '../base/errors.js';

const TIMEOUT_MS = 20_000;

/**
 * Runs a short engine command in an empty home, and gives its output.
 * In the user's home, `debug models` would refresh their login, call OpenAI and rewrite their model cache.
 */
export async function askEngine(engine: string, args: string[], stateDirectory: string): Promise<string> {
  const home = path.join(stateDirectory, 'empty-home');
  await mkdir(home, { recursive: true, mode: 0o700 }).catch((cause: unknown) => {
    const advice = 'Make it writable, or set "stateDirectory" in the gateway config.';
    throw new UserError(`The folder ${stateDirectory} cannot be written (${errorCode(cause)}). ${advice}`, { cause });
  });
  const late = new AbortController();
  const cancel = awakeTimeout(() => late.abort(), TIMEOUT_MS);
  try {
    const env = { ...process.env, CODEX_HOME: home };
    const { stdout } = await promisify(execFile)(engine, args, {
      cwd: home,
      env,
      maxBuffer: 2 ** 26,
      signal: late.signal,
    });
    return stdout;
  } catch (cause) {
    if (late.signal.aborted) throw new UserError(`The engine ${engine} did not answer in time. Try again.`, { cause });
    const reason = /^Error: (.*)/m.exec(errorMessage(cause))?.[1] ?? errorMessage(cause).trim();
    throw new UserError(`The engine ${engine} failed: ${reason}`, { cause });
  } finally {
    cancel();
  }
}

export async function engineVersion(engine: string, stateDirectory: string): Promise<string | undefined> {
  return /\d+\.\d+\.\d+/.exec(await askEngine(engine, ['--version'], stateDirectory))?.[0];
}
