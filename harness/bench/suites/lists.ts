import { randomUUID } from 'node:crypto';
import { readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { ModelListResponse, ThreadListResponse } from '#protocol/v2';
import { expect } from '../../runner/expect.js';
import type { App } from '../../runner/stage/app.js';
import { elapsed, sample } from '../measure/sample.js';
import type { Bench, Measurement } from '../measure/suite.js';
import { withApps } from '../measure/with-apps.js';

const PAGE = 50;
/** Indexing thousands of chats holds up the engine's first answer. */
const INDEXING_MS = 300_000;

export default async function* lists({ context, rounds, quick }: Bench): AsyncIterable<Measurement> {
  const count = quick ? 2 * PAGE : 5000;
  const subjects = { direct: undefined, adapter: context.adapter };

  yield* await withApps({ ...context, timeoutMs: INDEXING_MS }, subjects, {}, async (apps) => {
    for (const app of Object.values(apps)) await saveChats(app, count);
    // One request takes a few milliseconds, so a steady median needs more of them than other suites do.
    const measure = async (what: string, ask: (app: App) => Promise<number>): Promise<Measurement> => ({
      what,
      unit: 'ms',
      samples: await sample(apps, 10 * rounds, ask),
      ratios: [{ of: 'adapter', to: 'direct', goal: { atMost: 1.2, orWithin: 2 } }],
    });
    return [
      await measure(`thread/list over ${count.toLocaleString('en')} saved chats`, timeSidebar),
      await measure('model/list', timePicker),
    ];
  });
}

/** Leaves the app running with that many chats saved, half of each kind, and one more gateway chat open. */
async function saveChats(app: App, count: number): Promise<void> {
  await app.start();
  const originals = [await app.startChat(), await app.startChat({ model: 'gw/alpha' })];
  for (const chat of originals) await chat.turn();
  await app.stop();

  const saved = originals.map(({ id, opened }) => ({ id, file: opened.thread.path ?? '' }));
  const texts = await Promise.all(saved.map(({ file }) => readFile(file, 'utf8')));
  for (let made = saved.length; made < count; made += saved.length) {
    for (const [index, { id, file }] of saved.entries()) {
      const copy = randomUUID();
      await writeFile(file.replace(id, copy), texts[index]?.replaceAll(id, copy) ?? '');
      // A second apart, so that the kinds alternate in the list.
      const time = Date.now() / 1000 - made - index;
      await utimes(file.replace(id, copy), time, time);
    }
  }
  // Without its index, the engine builds one from the saved chats.
  const indexes = (await readdir(app.home.codex)).filter((name) => /^state_\d+\.sqlite/.test(name));
  await Promise.all(indexes.map((name) => rm(path.join(app.home.codex, name))));

  await app.start();
  expect(await countChats(app)).toBe(count);
  await (await app.startChat({ model: 'gw/alpha' })).turn();
}

async function countChats(app: App, cursor: string | null = null): Promise<number> {
  const overrides = { limit: 100, modelProviders: [], cursor };
  const { data, nextCursor } = await app.play<ThreadListResponse>('desktop/sidebar', {}, overrides);
  return data.length + (nextCursor === null ? 0 : await countChats(app, nextCursor));
}

async function timeSidebar(app: App): Promise<number> {
  // Directly, a client has to ask for every provider to see the same chats.
  const overrides = { limit: PAGE, modelProviders: app.side === 'direct' ? [] : null };
  let page: ThreadListResponse | undefined;
  const time = await elapsed(async () => (page = await app.play<ThreadListResponse>('desktop/sidebar', {}, overrides)));
  expect(page?.data).toHaveLength(PAGE);
  expect(new Set(page?.data.map(({ modelProvider }) => modelProvider))).toEqual(new Set(['openai', 'lockstep']));
  return time;
}

async function timePicker(app: App): Promise<number> {
  let page: ModelListResponse | undefined;
  const time = await elapsed(async () => (page = await app.play<ModelListResponse>('desktop/picker')));
  expect(page?.data.map(({ id }) => id)).toContain(app.side === 'direct' ? app.native.default : 'gw/alpha');
  return time;
}
