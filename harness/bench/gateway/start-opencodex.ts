import { existsSync } from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { request } from 'undici';
import { CannotRun } from '../../base/errors.js';
import { cachePath } from '../../base/paths.js';
import { serveLoopback } from '../../base/sockets.js';
import type { DialectName } from '../../mock/dialects/dialects.js';
import { type Place, providerId, type Subject } from './subject.js';

const VERSION = '2.100.40';
const START_MS = 60_000;

/** The types of provider on which the two are compared, with opencodex's name for each. */
export const OPENCODEX_ADAPTERS: Partial<Record<DialectName, string>> = {
  anthropic: 'anthropic',
  'chat-completions': 'openai-chat',
};

/** opencodex on its own Bun, with a model on each of those types. */
export async function startOpencodex({ home, origin, options }: Place): Promise<Subject> {
  const { bun, script } = await install();
  const free = await serveLoopback();
  await free.close();
  const port = Number(new URL(free.origin).port);
  const provider = {
    baseUrl: `${origin}/v1`,
    apiKey: 'fake-key',
    allowPrivateNetwork: true,
    models: ['model-1'],
    liveModels: false,
  };
  const providers = Object.fromEntries(
    Object.entries(OPENCODEX_ADAPTERS).map(([type, adapter]) => [providerId(type), { adapter, ...provider }]),
  );
  const config = { port, hostname: '127.0.0.1', defaultProvider: providerId('anthropic'), providers };
  const file = await home.write('opencodex/config.json', JSON.stringify(config));

  const env = { ...options.env, OPENCODEX_HOME: path.dirname(file), DO_NOT_TRACK: '1' };
  const server = execa(bun, [script, 'start', '--port', String(port)], { ...options, env, reject: false });
  // It gives no sign of being ready but to answer.
  for (const end = Date.now() + START_MS; server.exitCode === null && Date.now() < end; await setTimeout(200)) {
    const health = await request(`${free.origin}/healthz`).catch(() => undefined);
    if (health) return health.body.dump().then(() => ({ url: `${free.origin}/v1`, token: 'none', pid: server.pid }));
  }
  server.kill();
  throw new CannotRun(`opencodex did not start: ${(await server).stderr}`);
}

async function install(): Promise<{ bun: string; script: string }> {
  const folder = cachePath(`opencodex-${VERSION}`);
  const modules = path.join(folder, 'node_modules');
  // npm writes this file last.
  if (!existsSync(path.join(modules, '.package-lock.json'))) {
    process.stderr.write(`Installing opencodex ${VERSION} into ${folder}\n`);
    await execa('npm', [
      'install',
      '--prefix',
      folder,
      '--ignore-scripts',
      '--no-audit',
      `@bitkyc08/opencodex@${VERSION}`,
    ]);
  }
  return {
    bun: path.join(modules, `@oven/bun-linux-${process.arch === 'arm64' ? 'aarch64' : 'x64'}/bin/bun`),
    script: path.join(modules, '@bitkyc08/opencodex/src/cli/index.ts'),
  };
}
