import t from 'tap';
import { Reply } from '../../wire/messages.js';
import { LoadedChat } from './chat.js';

const accepted = (result = {}) => new Reply(Buffer.from(JSON.stringify({ id: 1, result })), true);
const refused = new Reply(Buffer.from('{"error":{},"id":1}'), false);

function startedChat() {
  const chat = new LoadedChat('a', { isOpen: true });
  chat.opened(accepted({ model: 'first' }), {});
  chat.started();
  return chat;
}

t.test('a turn counts from the moment that it is sent, and is taken back whole if it is refused', async (t) => {
  const chat = startedChat();
  const naming = { method: 'thread/name/set', params: { name: 'Plums' } };
  chat.describe(naming)(accepted());
  const onReply = chat.startTurn({ model: 'second', cwd: '/elsewhere' });
  t.same([chat.phase, chat.model], ['open', 'second']);
  onReply(refused);
  t.same([chat.phase, chat.model, chat.cwd, chat.descriptions], ['empty', 'first', undefined, [naming]]);
});

t.test('a refusal does not make a chat empty again once another turn has begun', async (t) => {
  const chat = startedChat();
  const onReply = chat.fill();
  chat.turnStarted('other');
  onReply(refused);
  t.equal(chat.phase, 'open');
});

t.test('a chat is lost with its engine, and is reopened until a turn is accepted', async (t) => {
  const chat = startedChat();
  chat.fill()(accepted());
  chat.engine.isOpen = false;
  t.equal(chat.phase, 'lost');
  chat.loadedBy({ isOpen: true });
  chat.reopened();
  chat.startTurn({})(refused);
  t.equal(chat.phase, 'reopened');
  chat.startTurn({})(accepted({ turn: { id: 'next' } }));
  t.same([chat.phase, chat.turnId], ['open', 'next']);
});

t.test('environments count as lost until a turn is accepted, also while the chat is still moving', async (t) => {
  const chat = startedChat();
  const environments = [{ environmentId: 'remote' }];
  chat.startTurn({ environments })(accepted());
  t.equal(chat.lostEnvironments, undefined);
  chat.beginMove();
  chat.reopened();
  t.equal(chat.lostEnvironments, environments);
  chat.endMove();
  chat.startTurn({ environments })(accepted());
  t.equal(chat.lostEnvironments, undefined);
});

t.test('an empty chat stays empty through a move and a loss', async (t) => {
  const chat = startedChat();
  chat.beginMove();
  t.same([chat.phase, chat.isEmpty], ['moving', true]);
  chat.endMove();
  t.equal(chat.phase, 'empty');
  chat.engine.isOpen = false;
  t.same([chat.phase, chat.isEmpty], ['lost', true]);
});

t.test('a turn that ended before the reply that names it is not running', async (t) => {
  const chat = startedChat();
  const onReply = chat.startTurn({});
  chat.turnStarted('quick');
  chat.turnEnded('quick');
  onReply(accepted({ turn: { id: 'quick' } }));
  t.equal(chat.turnId, undefined);
});
