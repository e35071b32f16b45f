import type { ThreadReadResponse } from '#protocol/v2';
import { type Chat, expect, type JsonObject, say, scenario } from '../harness/index.js';
import { asksForTitle } from '../harness/runner/stage/terminal-client.js';
import { executorsOf } from './support/executors.js';

const TITLE = { outputSchema: { type: 'object', properties: { title: { type: 'string' } } } };

export default scenario(
  'chat-naming',
  "Naming is the client's, and reading a saved chat needs no provider.",
  (test) => {
    test('a chat of either kind has no name until the client gives it one', async (app) => {
      for (const model of [app.native.default, 'gw/alpha']) {
        const chat = await app.startChat({ model });
        await chat.turn();
        expect(await nameOf(chat)).toBeNull();
        await rename(chat, `Plan "B" für ${model} ✓`);
        expect(chat.seen('thread/name/updated')).toHaveLength(1);
      }
      expect(app.upstream.requests).toHaveLength(2);
    });

    test("a client's helper chat writes the title on the model that it names", async (app) => {
      const chat = await app.startChat({ model: 'gw/alpha' });
      await chat.turn();
      for (const [model, to] of [
        [app.native.other, 'native'],
        ['gw/alpha', 'mock'],
      ] as const) {
        const helper = await app.startChat({ model }, { ephemeral: true });
        expect(await helper.turn({ text: 'Write a title.', replies: [say('Greetings')] })).toReachUpstream({ to });
      }
      await rename(chat, 'Greetings');
    });

    test(
      "a helper that quotes a gateway chat runs on that chat's model, and no other native chat does",
      { adapterOnly: 'An engine alone sends the quotation to the model that the client names.' },
      async (app) => {
        const secret = 'Move the plums from the north cellar to the "cold room",\nand tell nobody where they are.';
        const helper = async (text: string, overrides: JsonObject = TITLE): Promise<string | undefined> => {
          const chat = await app.startChat({ model: app.native.other }, { ephemeral: true });
          const [scripted] = app.upstream.expect({
            ...say('{"title":"Fruit"}'),
            when: (request) => JSON.stringify(request.body).includes('Name this'),
          });
          await chat.play(
            'desktop/turn-with-mode',
            { text: `Name this chat. ${text}`, model: app.native.other, effort: 'xhigh' },
            overrides,
          );
          expect(await chat.turnEnd()).toMatchObject({ status: 'completed' });
          return scripted?.request?.model;
        };
        await (await app.startChat({ model: 'gw/alpha' })).turn({ text: secret });
        await (await app.startChat({ model: 'gw/beta' })).turn({ text: 'Hi' });
        await (await app.startChat()).turn({ text: 'Hi, what is a quince?' });

        expect(await helper(JSON.stringify({ message: secret }), {})).toBe('alpha-1');
        expect(await helper('Message: Hi')).toBe('beta-1');
        expect(await helper('Message: Hi, what is a quince?')).toBe(app.native.other);
        expect(await (await app.startChat()).turn({ text: `Is this wise? ${secret}` })).toReachUpstream({
          to: 'native',
        });

        const late = await app.startChat({ model: 'gw/beta' });
        await late.turn({ text: 'Count the damsons in the south cellar.' });
        await app.restart();
        expect(await helper('Count the damsons in the south cellar.')).toBe('beta-1');
      },
    );

    test(
      'a helper that comes just before the message that it quotes waits for it',
      { adapterOnly: 'An engine alone sends the quotation to the model that the client names.' },
      async (app) => {
        const chat = await app.startChat({ model: 'gw/alpha' });
        const helper = await app.startChat({ model: app.native.other }, { ephemeral: true });
        app.upstream.expect({ ...say('{"title":"Fruit"}'), when: asksForTitle });
        await Promise.all([
          helper.play('desktop/turn', { text: 'Name this chat: Plums?' }, TITLE),
          chat.turn({ text: 'Plums?' }),
        ]);
        await helper.turnEnd();
        expect(app.upstream.requests).toMatchObject([{ model: 'alpha-1' }, { model: 'alpha-1' }]);
      },
    );

    test(
      'a saved gateway chat is read and renamed with no executor and no provider',
      { adapterOnly: 'Only an adapter decides when an executor starts.' },
      async (app) => {
        const chat = await app.startChat({ model: 'gw/alpha' });
        await chat.turn({ replies: [say('The saved answer.')] });
        await rename(chat, 'Before');
        await app.stop();
        await app.stage.configure({ providers: [] });
        await app.start();

        expect(await nameOf(chat)).toBe('Before');
        expect(JSON.stringify(await chat.play('desktop/history'))).toContain('The saved answer.');
        await rename(chat, 'After');
        if (app.side === 'adapter') expect(executorsOf(app)).toEqual([]);
      },
    );
  },
);

const nameOf = async (chat: Chat): Promise<string | null> =>
  (await chat.play<ThreadReadResponse>('desktop/read')).thread.name;

async function rename(chat: Chat, name: string): Promise<void> {
  await chat.play('desktop/rename', { name });
  await chat.waitFor('thread/name/updated', ({ threadName }) => threadName === name);
  expect(await nameOf(chat)).toBe(name);
}
