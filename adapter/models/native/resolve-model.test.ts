import t from 'tap';
import { configOf, nativeRow, plainProvider } from '../testing/fixtures.js';
import { resolveModel } from './resolve-model.js';

const native = [nativeRow('sol', { auto_review_model_override: 'sol-review' }), nativeRow('codex-auto-review')];
const plain = plainProvider({ 'gw/alpha': { upstream: 'alpha-1' } });
const work = { id: 'work', type: 'codex', credentialFile: '/auth.json' };

function resolve(name, providers, settings) {
  const { provider, model, message, answer } = resolveModel(configOf(providers, settings), name, native);
  return provider ? `${provider.id} ${model.upstream}` : (message ?? JSON.parse(answer));
}

t.test('an alias goes to its provider, and a near miss to nobody', async (t) => {
  t.equal(resolve('gw/alpha', [work, plain]), 'gw alpha-1');
  t.equal(
    resolve('gw/alpha-2', [work, plain]),
    'The model "gw/alpha-2" is not in the gateway config. Add it, or pick one of: gw/alpha.',
  );
});

t.test('a native name goes to the subscription, or fails naming what to add', async (t) => {
  t.equal(resolve('sol', [plain, work]), 'work sol');
  t.equal(resolve('sol-review', [plain, work]), 'work sol-review');
  t.match(resolve('sol', [plain]), 'Add a provider of type "codex"');
});

t.test('a review goes to the named alias, else to the subscription, else it is denied', async (t) => {
  t.equal(resolve('codex-auto-review', [plain, work], { reviewer: 'gw/alpha' }), 'gw alpha-1');
  t.equal(resolve('codex-auto-review', [plain, work]), 'work codex-auto-review');
  const remote = { ...plain, remoteModels: true };
  t.match(resolve('codex-auto-review', [remote, work], { reviewer: 'far/gone' }), { outcome: 'deny' });
  t.match(resolve('codex-auto-review', [plain]), { outcome: 'deny', rationale: 'Set "reviewer" to an alias' });
});
