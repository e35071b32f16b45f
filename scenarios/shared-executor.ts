import type { ThreadListResponse, ThreadLoadedListResponse } from '#protocol/v2';
import { dialProcess } from '../harness/client/dial-process.js';
import {
  type App,
  call,
  type CaseOptions,
  expect,
  hold,
  model,
  type ProviderConfig,
  say,
  scenario,
} from '../harness/index.js';
import { escalate } from './support/escalate.js';
import { executorsOf } from './support/executors.js';
import { heldTurn } from './support/held-turn.js';

const APPROVAL = 'item/commandExecution/requestApproval';
const shared: CaseOptions = {
  executors: 'shared',
  lockstepOnly: true,
  adapterOnly: 'An engine on stdio ends with its client.',
};

export default scenario('shared-executor', 'Under `gateway serve`, a gateway turn outlives its client.', (test) => {
  test(
    'after each kill the same turn goes on, and its approval is shown again and answered once',
    shared,
    async (app) => {
      const chat = await app.startChat({ model: 'gw/alpha' });
      const reply = hold(escalate('echo ran >> log.txt'));
      const turn = await chat.begin({ replies: [reply, say('Done.')] });
      await app.upstream.reached(reply);
      const executors = executorsOf(app);

      await app.disconnect('SIGKILL');
      reply.release();
      await app.start();
      const { data } = await app.play<ThreadListResponse>('desktop/sidebar');
      expect(data).toMatchObject([{ id: chat.id, status: { type: 'active' } }]);
      expect((await app.play<ThreadLoadedListResponse>('desktop/loaded')).data).toEqual([chat.id]);
      await chat.resume();
      const first = await chat.waitFor(APPROVAL);

      await app.disconnect('SIGKILL');
      await app.start();
      await chat.resume();
      const again = await chat.waitFor(APPROVAL);
      expect(again.params).toEqual(first.params);
      app.answer(again, { decision: 'accept' });

      expect(await turn.finished()).toReachUpstream({ model: 'alpha-1' });
      expect(await app.home.read('work/log.txt')).toBe('ran\n');
      expect(chat.seen(APPROVAL)).toHaveLength(2);
      expect(chat.seen('serverRequest/resolved')).toMatchObject([{ requestId: again.id }]);
      expect(await (await app.startChat({ model: 'gw/beta' })).turn()).toReachUpstream({ model: 'beta-1' });
      expect(executorsOf(app)).toEqual(executors);
    },
  );

  test('a turn that nobody rejoins finishes, and then its executor ends', shared, async (app) => {
    const chat = await app.startChat({ model: 'gw/alpha' });
    const reply = hold(say('While you were out.'));
    await chat.begin({ replies: [reply] });
    await app.upstream.reached(reply);
    await app.disconnect();
    reply.release();
    await app.stage.enginesGone();

    await app.start();
    expect(JSON.stringify(await chat.play('desktop/history'))).toContain('While you were out.');
  });

  test(
    "a second client joins a chat of an older catalog, and commands get the client's variables",
    shared,
    async (app) => {
      const other = await clientWith(app, { FRUIT: 'plum' });
      await app.stage.configure({ providers: [mockWith('gw/alpha')] });
      const chat = await other.startChat({ model: 'gw/alpha', sandbox: 'danger-full-access' });
      const turn = await heldTurn(other, chat, {
        held: call('exec_command', { cmd: 'echo $FRUIT > fruit', login: false }),
      });

      await app.stage.configure({ providers: [mockWith('gw/alpha', 'gw/gamma')] });
      expect(await (await app.startChat({ model: 'gw/gamma' })).turn()).toReachUpstream({ to: 'mock' });
      const joined = await app.open('desktop/resume-null-model', { chat });
      expect(executorsOf(app)).toHaveLength(2);
      await turn.finish();
      expect(await joined.turnEnd(turn.id)).toMatchObject({ status: 'completed' });
      expect(await app.home.read('work/fruit')).toBe('plum\n');
      await other.disconnect();
    },
  );

  test('when the service is killed a rejoined turn fails once, and the chat goes on privately', shared, async (app) => {
    const chat = await app.startChat({ model: 'gw/alpha' });
    const { id } = await heldTurn(app, chat, { after: [] });
    await app.disconnect('SIGKILL');
    await app.start();
    await chat.resume();
    await chat.play('desktop/history');

    await app.stage.service?.close('SIGKILL');
    expect(await chat.turnEnd(id)).toMatchObject({
      status: 'failed',
      error: { message: expect.stringContaining('gateway serve') },
    });
    expect(await chat.turn()).toReachUpstream({ model: 'alpha-1' });
    await app.waitFor('configWarning', ({ summary }) => summary.includes('turns will end with this client'));
    expect(chat.seen('turn/completed')).toHaveLength(2);

    await app.stop();
    await app.stage.serve();
    await app.start();
    await chat.resume();
    await app.stage.service?.close('SIGTERM');
    expect(executorsOf(app)).toEqual([]);
  });

  test('new chats return to a shared executor when the service is back, and open ones stay', shared, async (app) => {
    await app.stage.service?.close('SIGTERM');
    const meanwhile = await app.startChat({ model: 'gw/alpha' });
    await meanwhile.turn();
    await app.startChat({ model: 'gw/alpha' });
    expect(executorsOf(app)).toHaveLength(1);

    await app.stage.serve();
    const chat = await app.startChat({ model: 'gw/alpha' });
    const turn = await heldTurn(app, chat);
    expect(await meanwhile.turn()).toReachUpstream({ model: 'alpha-1' });
    await app.disconnect('SIGKILL');
    await app.start();
    expect((await chat.resume()).thread.status.type).toBe('active');
    expect(await turn.finish()).toMatchObject({ status: 'completed' });
  });
});

const mockWith = (...aliases: string[]): ProviderConfig => ({
  id: 'mock',
  type: 'responses',
  models: Object.fromEntries(aliases.map((alias) => [alias, model('alpha-1')])),
});

async function clientWith(app: App, variables: Record<string, string>): Promise<App> {
  const launch = app.stage.launch(['app-server']);
  const other = app.another();
  await other.start({ over: dialProcess({ ...launch, env: { ...launch.env, ...variables } }, app.stage.watch) });
  return other;
}
