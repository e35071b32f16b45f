import { readFile, truncate } from 'node:fs/promises';
import { execaNode } from 'execa';
import { request } from 'undici';
import { packagePath } from '../../base/paths.js';
import { expect } from '../../runner/expect.js';
import { startFastProvider } from '../gateway/fast-provider.js';
import { startLockstep } from '../gateway/start-lockstep.js';
import { aliasOf, asker, createPlace, requireWholeAnswer } from '../gateway/subject.js';
import { history, longAnswer, type Workload } from '../gateway/workloads.js';
import { memoryMb } from '../measure/process-usage.js';
import { elapsed } from '../measure/sample.js';
import type { Bench, Measurement } from '../measure/suite.js';
import { pidOf, withApps } from '../measure/with-apps.js';

const MIB = 2 ** 20;
/** About how many of Anthropic's events make a megabyte. */
const DELTAS_IN_MB = 8200;
/** Nothing that runs here has a provider, so the proxy sink is a port where nobody listens. */
const NO_SINK = 'http://127.0.0.1:9';
const TIME_LIMIT_MS = 60_000;

/** The stated limits of size, from below and from far above, with a capped heap. Throws on a wrong answer or a crash. */
export default async function* limits(bench: Bench): AsyncIterable<Measurement> {
  for (const measure of [clientFrames, requests, answers, files]) yield* await measure(bench);
}

function clientFrames({ context, quick }: Bench): Promise<Measurement[]> {
  return withApps(context, { adapter: context.adapter }, { env: cappedHeap(256) }, async ({ adapter: app }) => {
    await app.start();
    const sizes = quick ? [1, 17] : [1.5, 15, 160];
    return bySize({ what: 'A client frame', sizes, pid: pidOf(app) }, async (size) => {
      const padding = 'x'.repeat(size * MIB);
      const time = await elapsed(async () => {
        const sent = expect(app.play('desktop/sidebar', {}, { padding }));
        await (size < 16 ? sent.resolves.toHaveProperty('data') : sent.rejects.toThrow('maxClientFrameBytes'));
      });
      app.forget();
      await app.play('desktop/sidebar');
      return time;
    });
  });
}

const requests = (bench: Bench): Promise<Measurement[]> =>
  throughGateway(bench, { what: 'A history for Anthropic', sizes: [1, 10, 100, 200], limit: 128, workload: history });

const answers = (bench: Bench): Promise<Measurement[]> =>
  throughGateway(bench, {
    what: 'An answer from Anthropic',
    sizes: [1, 10, 100, 300],
    limit: 256,
    workload: (size) => longAnswer(size * DELTAS_IN_MB),
  });

interface Traffic {
  what: string;
  sizes: number[];
  limit: number;
  workload: (size: number) => Workload;
}

async function throughGateway(
  { context, quick }: Bench,
  { what, sizes, limit, workload }: Traffic,
): Promise<Measurement[]> {
  const provider = await startFastProvider();
  const place = await createPlace(provider.origin);
  try {
    Object.assign(place.options.env, cappedHeap(256));
    const gateway = await startLockstep(place, ['anthropic'], context.engines.native.path);
    return await bySize({ what, sizes: quick ? sizes.slice(0, 1) : sizes, pid: gateway.pid }, async (size) => {
      const work = workload(size);
      provider.serve('anthropic', work);
      const ask = asker(gateway, aliasOf('anthropic'), work);
      let answer = new ArrayBuffer(0);
      const time = await elapsed(async () => (answer = await ask()));
      if (size < limit) requireWholeAnswer(gateway, answer, work);
      else expect(new TextDecoder().decode(answer.slice(-2000))).toContain(`than ${limit} MiB`);
      expect((await request(new URL('/health', gateway.url))).statusCode).toBe(200);
      return time;
    });
  } finally {
    await Promise.all([place.clear(), provider.close()]);
  }
}

/** The commands that read a user's file, on files up to its limit and past it. */
async function files({ context, quick }: Bench): Promise<Measurement[]> {
  const { home, options, clear } = await createPlace(NO_SINK);
  // One line of a trace may be as large as the other suites' whole heap.
  const capped = { ...options, env: { ...options.env, ...cappedHeap(512) }, timeout: TIME_LIMIT_MS, reject: false };
  const run = (program: string, args: string[], refusal: string | false): Promise<number> =>
    elapsed(async () => {
      const { exitCode, stderr } = await execaNode(packagePath(`dist/${program}/cli/main.js`), args, capped);
      expect({ exitCode, stderr }).toMatchObject(
        refusal ? { exitCode: 2, stderr: expect.stringContaining(refusal) } : { exitCode: 0 },
      );
    });

  const config = async (size: number): Promise<number> => {
    const model = { upstream: 'model', description: 'x'.repeat(200) };
    const models = Array.from({ length: (size * MIB) / 250 }, (_, index) => [`gw/${index}`, model] as const);
    const provider = { id: 'gw', type: 'chat-completions', baseUrl: NO_SINK, models: Object.fromEntries(models) };
    await home.write(home.config, JSON.stringify({ providers: [provider] }));
    return run('adapter', ['token', '--config', home.config], size > 4 && 'at most 4 MiB');
  };
  const trace = async (size: number): Promise<number> => {
    const lines = await readFile(packagePath('traces/terminal/pick-and-chat.jsonl'), 'utf8');
    const file = await home.write('long.jsonl', `{"padding":"${'x'.repeat(size * MIB)}",${lines.slice(1)}`);
    const args = ['replay', file, '--baseline', '--native', context.engines.native.path, '--out', home.path('out')];
    return run('harness', args, size > 256 && 'longer than 256 MiB');
  };
  const archive = async (size: number): Promise<number> => {
    const file = await home.write('large.tar.gz', '');
    await truncate(file, size * MIB);
    return run('harness', ['verify', file], 'over 256 MiB');
  };

  try {
    return [
      ...(await bySize({ what: 'A config', sizes: quick ? [0.01] : [0.03, 0.3, 3, 40] }, config)),
      ...(await bySize({ what: 'A line of a trace', sizes: quick ? [1] : [2, 20, 200, 400] }, trace)),
      ...(await bySize({ what: 'An archive', sizes: [2560] }, archive)),
    ];
  } finally {
    await clear();
  }
}

const cappedHeap = (megabytes: number): Record<string, string> => ({
  NODE_OPTIONS: `--max-old-space-size=${megabytes}`,
});

/** Times one input of each size, in megabytes. Given a process that serves them all, it also follows its memory. */
async function bySize(
  { what, sizes, pid }: { what: string; sizes: number[]; pid?: number | undefined },
  time: (size: number) => Promise<number>,
): Promise<Measurement[]> {
  const times: Measurement = { what, unit: 'ms', samples: {}, ratios: [] };
  const peaks: Measurement = { what: 'Peak memory by then', unit: 'MB', samples: {}, ratios: [] };
  for (const size of sizes) {
    times.samples[`${size} MB`] = [await time(size)];
    if (pid !== undefined) peaks.samples[`${size} MB`] = [memoryMb(pid)];
  }
  return pid === undefined ? [times] : [times, peaks];
}
