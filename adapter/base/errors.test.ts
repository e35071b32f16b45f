import t from 'tap';
import { errorMessage } from './errors.js';

t.test('a part of the adapter that an update has removed asks for a restart', async (t) => {
  t.match(await import('./removed.js').catch(errorMessage), /removed\.js.*has been updated, restart Codex/);
  t.equal(errorMessage(new Error('Out of plums.')), 'Out of plums.');
});
