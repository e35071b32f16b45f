import { packagePath } from '../../base/paths.js';
import type { App } from '../../runner/stage/app.js';
import type { Adapter } from '../../runner/stage/run-context.js';
import { memoryMb } from '../measure/process-usage.js';
import { elapsed, pluck, sample } from '../measure/sample.js';
import type { Bench, Measurement, Ratio } from '../measure/suite.js';
import { pidOf, timeTurn, withApps } from '../measure/with-apps.js';

const PIPE: Adapter = {
  name: 'custom',
  sha256: '',
  command: () => [process.execPath, packagePath('dist/harness/bench/bare-pipe.js')],
};

const adapterTo = (to: string, atMost?: number): Ratio[] => [
  { of: 'adapter', to, goal: atMost === undefined ? undefined : { atMost } },
];

export default async function* chat({ context, rounds, quick }: Bench): AsyncIterable<Measurement> {
  const deltas = quick ? 200 : 20_000;
  const long = `${deltas.toLocaleString('en')} deltas`;
  const subjects = { direct: undefined, pipe: PIPE, adapter: context.adapter };

  yield* await withApps(context, subjects, {}, async (apps) => {
    const starts = await sample(apps, rounds, timeStart);
    for (const app of Object.values(apps)) await app.start();
    const { direct, ...relays } = apps;
    const short = await sample(apps, rounds, (app) => timeTurn(app, app.native.default, 20));
    const turns = await sample(apps, rounds, (app) => timeTurn(app, app.native.default, deltas));
    const cpu = pluck({ pipe: turns.pipe, adapter: turns.adapter }, 'cpu');
    const peaks = Object.fromEntries(Object.entries(relays).map(([name, app]) => [name, [memoryMb(pidOf(app))]]));
    const gateway = await sample({ direct, adapter: apps.adapter }, rounds, (app) => timeTurn(app, 'gw/alpha', deltas));

    const timed = (what: string, samples: Measurement['samples'], ratios: Ratio[]): Measurement => ({
      what,
      unit: 'ms',
      samples,
      ratios,
    });
    return [
      timed('From launch to the answer to initialize', starts, adapterTo('pipe', 1.5)),
      timed('Native turn of 20 deltas', pluck(short, 'time'), adapterTo('direct')),
      timed(`Native turn of ${long}`, pluck(turns, 'time'), [
        ...adapterTo('direct', 1.05),
        { of: 'pipe', to: 'direct' },
      ]),
      timed("The relay's CPU in that turn", cpu, adapterTo('pipe', 1.25)),
      { what: "The relay's peak memory", unit: 'MB', samples: peaks, ratios: adapterTo('pipe', 1.35) },
      timed(`Gateway turn of ${long}, whole path`, pluck(gateway, 'time'), adapterTo('direct', 1.15)),
    ];
  });
}

async function timeStart(app: App): Promise<number> {
  const time = await elapsed(() => Promise.all([app.start({ handshake: false }), app.play('desktop/initialize')]));
  await app.waitFor('account/updated');
  await app.stop();
  return time;
}
