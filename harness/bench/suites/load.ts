import { readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../../base/paths.js';
import { say } from '../../mock/script/replies.js';
import { expect } from '../../runner/expect.js';
import type { App } from '../../runner/stage/app.js';
import type { Chat } from '../../runner/stage/chat.js';
import { memoryMb } from '../measure/process-usage.js';
import type { Bench, Measurement } from '../measure/suite.js';
import { pidOf, withApps } from '../measure/with-apps.js';

const PROBED = {
  NODE_OPTIONS: `--expose-gc --import=${pathToFileURL(packagePath('dist/harness/bench/heap-probe.js')).href}`,
};

/** Many chats of both kinds at once. Throws if a frame is lost, doubled or misrouted. */
export default async function* load({ context, quick }: Bench): AsyncIterable<Measurement> {
  const [count, rounds] = quick ? [4, 4] : [50, 100];
  // The first quarter is left out, since a heap grows to its working size there.
  const quarter = rounds / 4;
  const heaps: number[] = [];
  const samples = await withApps(context, { adapter: context.adapter }, { env: PROBED }, async ({ adapter: app }) => {
    await app.start();
    const models = Array.from({ length: count }, (_, index) => (index % 2 === 0 ? app.native.default : 'gw/alpha'));
    const chats = await Promise.all(models.map((model) => app.startChat({ model })));
    const taken = [];
    for (let round = 0; round < rounds; round++) {
      app.forget();
      await Promise.all(chats.map((chat) => checkedTurn(chat, round)));
      expect(app.seen('turn/completed')).toHaveLength(count);
      taken.push(usage(app));
      if (round === quarter - 1 || round === rounds - 1) heaps.push(await liveHeapMb(app));
    }
    await app.stop();
    return taken;
  });

  const [early, late] = [samples.slice(quarter, 2 * quarter), samples.slice(3 * quarter)];
  for (const [field, unit] of [
    ['memory', 'MB'],
    ['open files', 'files'],
  ] as const) {
    yield {
      what: `The adapter's ${field} over ${(count * rounds).toLocaleString('en')} turns in ${count} chats`,
      unit,
      samples: { 'second quarter': early.map((at) => at[field]), 'last quarter': late.map((at) => at[field]) },
      ratios: [{ of: 'last quarter', to: 'second quarter', goal: { atMost: 1.1 } }],
    };
  }
  yield {
    what: "The adapter's heap after a full collection",
    unit: 'MB',
    samples: { 'first quarter': heaps.slice(0, 1), 'last quarter': heaps.slice(1) },
    ratios: [{ of: 'last quarter', to: 'first quarter', goal: { atMost: 1.1 } }],
  };
}

async function checkedTurn(chat: Chat, round: number): Promise<void> {
  const deltas = Array.from({ length: 5 }, (_, index) => `${chat.id} ${round} ${index};`);
  const turn = await chat.turn({ replies: [say(...deltas)] });
  expect(turn).toReachUpstream({ to: chat.opened.modelProvider === 'openai' ? 'native' : 'mock' });
  expect(turn.requests).toMatchObject([{ threadId: chat.id }]);
  expect(turn.items.map(({ type }) => type)).toEqual(['userMessage', 'agentMessage']);
  expect(chat.seen('item/agentMessage/delta').map(({ delta }) => delta)).toEqual(deltas);
}

const usage = (app: App): { memory: number; 'open files': number } => ({
  memory: memoryMb(pidOf(app), 'VmRSS'),
  'open files': readdirSync(`/proc/${pidOf(app)}/fd`).length,
});

/** Resident memory moves by 30 MB as Node resizes its young generation, so a small leak shows only here. */
const liveHeapMb = async (app: App): Promise<number> =>
  Number(await text(connect(`${app.home.tmp}/heap-${pidOf(app)}.sock`)));
