import { setImmediate } from 'node:timers/promises';
import t from 'tap';
import { announceSettings } from './announce-settings.js';
import { settingsUpdated } from './follow-chats.js';

const atStart = { effort: null, collaborationMode: { mode: 'default' }, sandboxPolicy: { type: 'readOnly' } };

/** A real engine is this late only now and then, under load. */
async function announced(update, late) {
  const chat = { id: 'a', unannounced: atStart, engine: { ask: async () => {} } };
  const told = [];
  const session = { chats: { get: () => chat }, notify: (_, { threadSettings }) => told.push(threadSettings) };
  const announcing = announceSettings(chat, update, session);
  await setImmediate();
  if (late) settingsUpdated({ read: () => late }, chat.engine, session);
  await announcing;
  return told;
}

t.test('the settings of a moved chat are announced only if its engine will not do so, however late', async (t) => {
  t.same(await announced({ effort: null }), [atStart]);
  t.same(await announced({ effort: 'low' }, { ...atStart, effort: 'low' }), []);
});
