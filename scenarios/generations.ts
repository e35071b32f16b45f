import { readdir, utimes } from 'node:fs/promises';
import { expect, model, say, scenario, subscription } from '../harness/index.js';
import { executorsOf } from './support/executors.js';

export default scenario(
  'generations',
  'New chats get a new executor when the catalog changes, and only then.',
  (test) => {
    test(
      'a changed catalog starts a generation for new chats, and the old one retires once it holds none',
      { adapterOnly: 'It counts the processes of the adapter.', codexConfig: { thread_unload_delay_secs: 0 } },
      async (app) => {
        const old = await app.startChat({ model: 'gw/beta' });
        await old.turn();
        const [first] = executorsOf(app);
        await app.stage.configure({ nativeModelPickerPlacement: 'last' });
        const empty = await app.startChat({ model: 'gw/alpha' });
        expect(executorsOf(app)).toEqual([first]);

        const models = { 'gw/alpha': model('alpha-1'), 'gw/beta': model('beta-1'), 'gw/gamma': model('gamma-1') };
        await app.stage.configure({ providers: [{ id: 'mock', type: 'responses', models }] });
        expect(await empty.turn({ model: 'gw/gamma' })).toReachUpstream({ model: 'gamma-1' });
        await old.resume();
        expect(await old.turn()).toReachUpstream({ model: 'beta-1' });
        await expect(old.play('desktop/pick-model', { model: 'gw/gamma', effort: 'low' })).rejects.toThrow(
          /Fork the chat/,
        );
        expect(executorsOf(app)).toHaveLength(2);

        await old.play('desktop/unsubscribe');
        await app.stage.watch.poll(() => !executorsOf(app).includes(first as number), 'the old generation to retire');
        await old.resume();
        expect(await old.turn({ model: 'gw/gamma' })).toReachUpstream({ model: 'gamma-1' });
      },
    );

    test(
      "a month-old catalog is removed, unless an executor runs on it, even another adapter's",
      { adapterOnly: "It ages the adapter's own files.", lockstepOnly: true },
      async (app) => {
        const other = app.another();
        await other.start();
        const chat = await other.startChat({ model: 'gw/alpha' });
        await chat.turn();
        const folder = app.home.path('lockstep/state/catalogs');
        const inUse = await readdir(folder);
        await app.home.write(`${folder}/unused.json`, '{}');
        const longAgo = new Date(Date.now() - 31 * 86_400_000);
        for (const name of await readdir(folder)) await utimes(`${folder}/${name}`, longAgo, longAgo);

        const models = { 'gw/alpha': model('alpha-1'), 'gw/gamma': model('gamma-1') };
        await app.stage.configure({ providers: [{ id: 'mock', type: 'responses', models }] });
        await app.startChat({ model: 'gw/gamma' });
        const left = await readdir(folder);
        expect(left).toEqual(expect.arrayContaining(inUse));
        expect(left).not.toContain('unused.json');
        expect(await chat.turn()).toReachUpstream({ model: 'alpha-1' });
        await other.disconnect();
      },
    );

    test(
      "a second subscription's usage counters start no new generation",
      { adapterOnly: 'It counts the processes of the adapter.' },
      async (app) => {
        await app.stage.configure({ providers: [subscription(app.native.other)] });
        const headers = {
          'x-codex-primary-used-percent': '40',
          'x-codex-primary-window-minutes': '300',
          'x-codex-primary-reset-at': String(Math.floor(Date.now() / 1000) + 3600),
        };
        await (await app.startChat({ model: 'work/twin' })).turn({ replies: [{ ...say('Done.'), headers }] });
        expect(JSON.stringify(await app.play('desktop/usage'))).toContain('gateway:work:codex');
        await app.startChat({ model: 'work/twin' });
        expect(executorsOf(app)).toHaveLength(1);
      },
    );
  },
);
