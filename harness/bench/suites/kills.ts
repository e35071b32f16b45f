import { randomInt } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import type { ThreadReadResponse } from '#protocol/v2';
import { CheckFailure } from '../../base/errors.js';
import { killAll } from '../../engines/processes.js';
import type { ModelRequest } from '../../mock/script/model-request.js';
import { call, type Reply, say } from '../../mock/script/replies.js';
import { expect } from '../../runner/expect.js';
import { type App, enginesOf } from '../../runner/stage/app.js';
import type { Chat } from '../../runner/stage/chat.js';
import { elapsed } from '../measure/sample.js';
import type { Bench, Measurement } from '../measure/suite.js';
import { withApps } from '../measure/with-apps.js';

/** Each kills one process, and puts back only what a user or a service manager would. */
const VICTIMS: Record<string, (app: App, chats: Chat[]) => Promise<unknown>> = {
  executor: (app) => {
    const { executors } = enginesOf(app);
    expect(executors).not.toEqual([]);
    return Promise.resolve(killAll(executors));
  },
  gateway: async ({ stage }) => {
    await stage.service?.close('SIGKILL');
    await stage.serve();
  },
  adapter: async (app, chats) => {
    await app.disconnect('SIGKILL');
    await app.start();
    await Promise.all(chats.map((chat) => chat.resume()));
  },
};

/** Kills at random moments of a turn. Throws if a chat loses its model, a command runs twice, or a process is left. */
export default async function* kills({ context, quick }: Bench): AsyncIterable<Measurement> {
  const count = quick ? 1 : 40;
  for (const [executors, victims] of [
    ['private', ['executor', 'adapter']],
    ['shared', ['executor', 'gateway', 'adapter']],
  ] as const) {
    const samples = await withApps(context, { adapter: context.adapter }, { executors }, ({ adapter }) =>
      killInTurn(adapter, victims, count),
    );
    const what = `From a kill to the next answer in every chat: ${executors} executors, ${count} kills of each`;
    yield { what, unit: 'ms', samples, ratios: [] };
  }
}

async function killInTurn(app: App, victims: readonly string[], count: number): Promise<Record<string, number[]>> {
  if (app.stage.shares) await app.stage.serve();
  await app.start();
  app.upstream.script.improviser = (request) => Promise.resolve(runOnce(request));
  const expected = { 'gw/alpha': 'alpha-1', 'gw/beta': 'beta-1', [app.native.other]: app.native.other };
  const options = { sandbox: 'danger-full-access', approvalPolicy: 'never' };
  const chats = await Promise.all(Object.keys(expected).map((model) => app.startChat({ model, ...options })));
  let serial = 0;
  const begin = (chat: Chat): ReturnType<Chat['begin']> => chat.begin({ text: `task-${++serial};`, replies: [] });
  const everyTurn = (): Promise<unknown> =>
    Promise.all(
      chats.map(async (chat) => {
        const { id, status, error } = await (await begin(chat)).finished();
        expect({ id, status, error }).toMatchObject({ status: 'completed' });
        const last = app.upstream.requests.findLast(({ threadId }) => threadId === chat.id);
        expect(last?.model).toBe(expected[chat.opened.model]);
      }),
    );

  const span = Math.ceil(await everyTurn().then(() => elapsed(everyTurn)));
  const samples = Object.fromEntries(victims.map((victim) => [victim, [] as number[]]));
  for (let round = 0; round < count; round++) {
    for (const victim of victims) {
      app.forget();
      await Promise.all(chats.map(begin));
      // This waits for nothing. It picks the moment.
      await setTimeout(randomInt(span));
      const recover = async (): Promise<void> => {
        await VICTIMS[victim]?.(app, chats);
        await Promise.all(chats.map((chat) => idle(chat)));
        await everyTurn();
      };
      samples[victim]?.push(await elapsed(recover));
    }
  }

  await app.stop();
  await app.stage.service?.close('SIGTERM');
  const left = app.stage.processes().map(({ pid, command }) => `\n  ${pid} ${command.split('\n')[0]}`);
  if (left.length > 0)
    throw new CheckFailure(`These processes still ran after everything had stopped:${left.join('')}`);
  const ran = (await app.home.read('work/ran.txt'))?.trim().split('\n') ?? [];
  expect(ran.length).toBeGreaterThan(count);
  expect(ran).toEqual([...new Set(ran)]);
  return samples;
}

/** A model that runs its task's command unless the history shows that it has. So a second run means lost history. */
function runOnce({ messages, results, tools }: ModelRequest): Reply {
  const task = messages.findLast(({ text }) => text.startsWith('task-'))?.text ?? '';
  if (results.some((result) => result.includes(task))) return say('Done.');
  const input = { cmd: `echo '${task}' | tee -a ran.txt`, login: false };
  return tools.some(({ name }) => name === 'exec_command')
    ? call('exec_command', input)
    : call('exec', `text((await tools.exec_command(${JSON.stringify(input)})).output)`);
}

/** Waits until the chat's turn is over, whether it ended in our sight or while the client was away. */
async function idle(chat: Chat): Promise<void> {
  const read = (): Promise<ThreadReadResponse> => chat.play('desktop/read');
  // A request that is on its way to a dying engine fails with it. The next one must not.
  const { thread } = await read().catch(read);
  if (thread.status.type === 'active') await chat.turnEnd();
}
