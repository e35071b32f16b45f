import t from 'tap';
import { Reply } from '../../wire/messages.js';
import { LoadedChat } from '../chat/chat.js';
import { claimGoal, claimTurn, followGoal, isOwnTurn } from './own-turns.js';

const started = (id) => new Reply(Buffer.from(JSON.stringify({ id: 1, result: { turn: { id } } })), true);
const goalIs = (chat, status, turnId = null) =>
  followGoal(
    { params: { threadId: 'chat', turnId, goal: status && { status } } },
    {},
    { chats: new Map([['chat', chat]]) },
  );

/** Runs a turn that no request of this connection is known to have begun. */
function ownsNextTurn(chat) {
  chat.turnStarted(`after ${chat.turnId}`);
  return isOwnTurn(chat);
}

t.test('a turn belongs to the connection whose message began it, and not to one whose message joined it', async (t) => {
  const chat = new LoadedChat('chat', {});
  claimTurn(chat)(started('first'));
  t.notOk(isOwnTurn(chat), 'while nothing runs');
  chat.turnStarted('first');
  t.ok(isOwnTurn(chat));

  t.notOk(ownsNextTurn(chat));
  claimTurn(chat)(started(chat.turnId));
  t.notOk(isOwnTurn(chat));
});

t.test("a goal's turns belong to the connection that set it, until it stops", async (t) => {
  const chat = new LoadedChat('chat', {});
  claimGoal(chat);
  goalIs(chat, 'active');
  t.ok(ownsNextTurn(chat));
  goalIs(chat, 'active', chat.turnId);
  t.ok(ownsNextTurn(chat));
  goalIs(chat, 'paused');
  t.notOk(ownsNextTurn(chat));
});

t.test('reopening a chat that has no goal claims none that another connection sets later', async (t) => {
  const chat = new LoadedChat('chat', {});
  claimGoal(chat);
  t.notOk(ownsNextTurn(chat));
  goalIs(chat, undefined);
  goalIs(chat, 'active');
  t.notOk(ownsNextTurn(chat));
});

t.test('a goal that the model sets belongs to the connection whose turn it was', async (t) => {
  const chat = new LoadedChat('chat', {});
  claimTurn(chat)(started('first'));
  chat.turnStarted('first');
  goalIs(chat, 'active', 'first');
  t.ok(ownsNextTurn(chat));
});
