import { mkdir } from 'node:fs/promises';
import type { ThreadListResponse } from '#protocol/v2';
import { execa } from 'execa';
import { CannotRun } from '../../base/errors.js';
import { expect } from '../../runner/expect.js';
import type { App } from '../../runner/stage/app.js';
import type { Adapter } from '../../runner/stage/run-context.js';
import { elapsed } from '../measure/sample.js';
import type { Bench, Measurement } from '../measure/suite.js';
import { withApps } from '../measure/with-apps.js';

const STATE = 'lockstep/state';

interface Fault {
  code: string;
  begin: string;
  end: string;
}

const FAULTS: Record<string, Fault> = {
  full: { code: 'ENOSPC', begin: '! cat /dev/zero > "$0/filler"', end: 'rm "$0/filler"' },
  'read-only': { code: 'EROFS', begin: 'mount -o remount,ro,bind "$0"', end: 'mount -o remount,rw,bind "$0"' },
};

/** The state folder on a disk that fails and comes back. Throws if a chat suffers, or the user is not told why. */
export default async function* disk({ context }: Bench): AsyncIterable<Measurement> {
  const samples: Measurement['samples'] = {};
  for (const [name, fault] of Object.entries(FAULTS)) {
    samples[name] = await withSmallDisk((disk) => {
      const judged = context.adapter as Adapter;
      const adapter: Adapter = { ...judged, command: (paths) => [...disk.enter, ...judged.command(paths)] };
      return withApps(context, { adapter }, {}, async ({ adapter: app }) => {
        await mkdir(app.home.path(STATE), { recursive: true });
        await disk.mount(app.home.path(STATE));
        const time = await failFromLaunch(app, disk, fault);
        await failInUse(app, disk, fault);
        return [time];
      });
    });
  }
  yield { what: 'Refusing a gateway chat whose catalog cannot be saved', unit: 'ms', samples, ratios: [] };
}

async function failFromLaunch(app: App, disk: Disk, { begin, end }: Fault): Promise<number> {
  const folder = app.home.path(STATE);
  await disk.run(begin);
  await app.start();
  await app.play('desktop/picker');
  const time = await elapsed(() => expect(app.startChat({ model: 'gw/alpha' })).rejects.toThrow(folder));
  expect(await (await app.startChat()).turn()).toReachUpstream({ to: 'native' });
  expect(app.seen('configWarning').filter(({ summary }) => summary.includes(folder))).toHaveLength(1);
  await disk.run(end);
  expect(await (await app.startChat({ model: 'gw/alpha' })).turn()).toReachUpstream({ to: 'mock' });
  return time;
}

async function failInUse(app: App, disk: Disk, { code, begin, end }: Fault): Promise<void> {
  await disk.run(begin);
  await expect(app.play('desktop/save-default', { model: 'gw/beta', effort: 'low' })).rejects.toThrow(code);
  const moved = await app.startChat();
  expect(await moved.turn({ model: 'gw/beta' })).toReachUpstream({ to: 'mock', model: 'beta-1' });
  await disk.run(end);
  await moved.turn();

  await app.restart();
  const { data } = await app.play<ThreadListResponse>('desktop/sidebar');
  expect(data.map(({ id }) => id)).toContain(moved.id);
  await moved.resume();
  expect(await moved.turn()).toReachUpstream({ to: 'mock', model: 'beta-1' });
  await app.stop();
}

/** A disk of a few megabytes, in a mount namespace of its own, so that it takes no privileges and nothing else sees it. */
interface Disk {
  /** The words that run a command where the disk is. */
  enter: string[];
  mount: (folder: string) => Promise<void>;
  /** Runs a shell command there, with the disk's folder as `$0`. */
  run: (script: string) => Promise<void>;
}

async function withSmallDisk<Result>(use: (disk: Disk) => Promise<Result>): Promise<Result> {
  const holder = execa('unshare', ['--map-root-user', '--mount', 'sh', '-c', 'echo; exec cat'], { reject: false });
  if ((await holder.iterable().next()).done) {
    throw new CannotRun(`The disk suite needs unshare and user namespaces: ${(await holder).shortMessage}`);
  }
  const options = [`--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'];
  let mounted = '';
  const run = async (script: string): Promise<void> => {
    await execa('nsenter', [...options, 'sh', '-c', script, mounted]);
  };
  const mount = (folder: string): Promise<void> => {
    mounted = folder;
    return run('mount -t tmpfs -o size=8m,mode=700 disk "$0"');
  };
  // A folder that is carried over from outside has no path in there, so it is entered anew.
  const enter = ['sh', '-c', `exec nsenter ${options.join(' ')} env --chdir="$PWD" "$@"`, 'sh'];
  return use({ enter, mount, run }).finally(() => holder.stdin.end());
}
