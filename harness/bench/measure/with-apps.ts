import { Watch } from '../../base/watch.js';
import { say } from '../../mock/script/replies.js';
import { expect } from '../../runner/expect.js';
import { App } from '../../runner/stage/app.js';
import type { CaseOptions } from '../../runner/stage/case-options.js';
import type { RunContext } from '../../runner/stage/run-context.js';
import { Stage } from '../../runner/stage/stage.js';
import { cpuMs } from './process-usage.js';
import { elapsed } from './sample.js';

/**
 * Gives each subject an app, not yet started, on a stage of its own, all alive at once. A subject is the adapter to run,
 * or undefined for the engine alone.
 */
export async function withApps<Name extends string, Result>(
  context: RunContext,
  subjects: Record<Name, RunContext['adapter']>,
  options: CaseOptions,
  use: (apps: Record<Name, App>) => Promise<Result>,
): Promise<Result> {
  const open = ([name, ...rest]: Name[], apps: Partial<Record<Name, App>>): Promise<Result> => {
    if (name === undefined) return use(apps as Record<Name, App>);
    const adapter = subjects[name];
    const watch = new Watch(context.timeoutMs);
    context.signal.addEventListener('abort', () => watch.fail(context.signal.reason as Error));
    return Stage.use(
      { side: adapter ? 'adapter' : 'direct', context: { ...context, adapter }, watch, options },
      (stage) => open(rest, { ...apps, [name]: new App(stage) }),
    );
  };
  return open(Object.keys(subjects) as Name[], {});
}

/** The process that the client started: the adapter, or the engine where there is none. */
export const pidOf = (app: App): number => app.client.main.link.pid ?? 0;

/** One turn in a new chat, so that no history grows from round to round. */
export async function timeTurn(app: App, model: string, count: number): Promise<{ time: number; cpu: number }> {
  const deltas = Array.from({ length: count }, (_, index) => `word${index} `);
  app.forget();
  const chat = await app.startChat({ model });
  const before = cpuMs(pidOf(app));
  const time = await elapsed(() => chat.turn({ replies: [say(...deltas)] }));
  const cpu = cpuMs(pidOf(app)) - before;
  const received = chat.seen('item/agentMessage/delta').map(({ delta }) => delta);
  expect(received.join('')).toBe(deltas.join(''));
  return { time, cpu };
}
