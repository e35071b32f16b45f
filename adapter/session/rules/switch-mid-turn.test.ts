import t from 'tap';
import { Reply } from '../../wire/messages.js';
import { deferralOf } from './switch-mid-turn.js';

const reply = (frame) => new Reply(Buffer.from(JSON.stringify({ id: 1, ...frame })), 'result' in frame);
const refusal = (message) => reply({ error: { code: -32600, message } });

t.test('only an applied update moves the turn', async (t) => {
  t.equal(deferralOf(reply({ result: { status: 'applied' } })), undefined);
  t.equal(deferralOf(reply({ result: { status: 'targetUnavailable' } })), 'not_applied');
  t.equal(deferralOf(reply({ result: { status: 'somethingNew' } })), 'not_applied');
});

t.test('a refusal over review rules is told apart from any other', async (t) => {
  t.equal(deferralOf(refusal('the destination changes the explicit Guardian reviewer model')), 'review_group');
  t.equal(deferralOf(refusal('the destination model has only fallback metadata')), 'error');
});
