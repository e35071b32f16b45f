import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { execa } from 'execa';
import { withDir } from 'tmp-promise';
import type { Json } from '../base/json.js';
import { serveLoopback } from '../base/sockets.js';
import { scrubbedEnvironment } from './private-home.js';

/** Runs a one-shot engine command in a throwaway home, behind a proxy sink, and gives its output. */
export async function runEngine(binary: string, args: string[]): Promise<string> {
  const sink = await serveLoopback();
  const result = await withDir(
    ({ path }) =>
      execa(binary, args, {
        cwd: path,
        env: scrubbedEnvironment({ home: path, codexHome: path, tmp: path, sink: sink.origin }),
        extendEnv: false,
        stdin: 'ignore',
        timeout: 30_000,
        reject: false,
      }),
    { prefix: 'lockstep', unsafeCleanup: true },
  ).finally(sink.close);

  if (!result.failed) return result.stdout;
  const ending = result.timedOut
    ? 'did not end'
    : `failed (${result.code ?? result.signal ?? `exit code ${result.exitCode}`})`;
  throw new Error(`${args.join(' ')} ${ending}`);
}

/** Asks an engine for its JSON Schema, experimental methods included. */
export const schemaDocument = (binary: string): Promise<Json> =>
  withDir(
    async ({ path: out }) => {
      await runEngine(binary, ['app-server', 'generate-json-schema', '--experimental', '--out', out]);
      return JSON.parse(await readFile(path.join(out, 'codex_app_server_protocol.schemas.json'), 'utf8')) as Json;
    },
    { prefix: 'lockstep', unsafeCleanup: true },
  );
