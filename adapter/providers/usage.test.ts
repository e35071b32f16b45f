import { chmodSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { fileIdentity } from '../base/file-identity.js';
import { JsonStore } from '../base/json-store.js';
import { tempFolder } from '../base/testing/temp-folder.js';
import { configSchema } from '../config/config-schema.js';
import { anthropicLimits } from './anthropic/anthropic-limits.js';
import { codexEventLimits, codexHeaderLimits } from './codex/codex-limits.js';
import { observeUsage, usageRow, withGatewayUsage } from './usage.js';

const reset = Math.floor(Date.now() / 1000) + 3600;
const window = (usedPercent, windowDurationMins = 300) => ({ usedPercent, windowDurationMins, resetsAt: reset });
const codexHeaders = (percent, minutes = '300', resetAt = `${reset}`, name = 'primary') => ({
  [`x-codex-${name}-used-percent`]: percent,
  [`x-codex-${name}-window-minutes`]: minutes,
  [`x-codex-${name}-reset-at`]: resetAt,
});
const spent = (name) => ({
  [`anthropic-ratelimit-${name}-remaining`]: '0',
  [`anthropic-ratelimit-${name}-reset`]: new Date(reset * 1000).toISOString(),
});
const native = { rateLimits: { limitId: 'codex' }, rateLimitsByLimitId: { codex: { limitId: 'codex' } }, novel: 1 };

function setUp(t) {
  const folder = tempFolder(t);
  t.teardown(JsonStore.settled);
  const credentialFile = path.join(folder, 'auth.json');
  writeFileSync(credentialFile, 'secret');
  const baseUrl = 'https://example.test';
  const config = configSchema.parse({
    stateDirectory: folder,
    providers: [
      { id: 'work', type: 'codex', baseUrl, credentialFile, models: {} },
      { id: 'claude', type: 'anthropic', baseUrl, models: {} },
      { id: 'other', type: 'responses', baseUrl, models: {} },
    ],
  });
  const observe = (index, log = () => {}) =>
    observeUsage({ config, provider: config.providers[index], identity: fileIdentity(credentialFile), log });
  const rows = () => Object.values(withGatewayUsage(native, config).rateLimitsByLimitId).slice(1);
  return { config, folder, credentialFile, observe, rows };
}

t.test('a window counts only if all three of its values are valid', async (t) => {
  t.strictSame(codexHeaderLimits({ ...codexHeaders('42.5'), ...codexHeaders('0', '0', '', 'secondary') }), [
    { name: 'codex', primary: window(43), secondary: null },
  ]);
  const invalid = [
    [''],
    ['101'],
    ['-1'],
    ['1e1'],
    ['0x10'],
    [['1', '2']],
    ['1', '1.5'],
    ['1', '5', '3600'],
    ['1', '5', `${reset}000`],
  ];
  for (const values of invalid) t.strictSame(codexHeaderLimits(codexHeaders(...values)), [], JSON.stringify(values));
});

t.test('an event counts only for the default family, and only with numbers', async (t) => {
  const secondary = { used_percent: 7, window_minutes: 300, reset_at: reset };
  const event = { type: 'codex.rate_limits', rate_limits: { secondary } };
  t.strictSame(codexEventLimits(event), [{ name: 'codex', primary: null, secondary: window(7) }]);
  t.strictSame(codexEventLimits({ ...event, metered_limit_name: 'codex_other' }), []);
  t.strictSame(codexEventLimits({ ...event, rate_limits: { secondary: { ...secondary, used_percent: '7' } } }), []);
  t.strictSame(codexEventLimits(null), []);
});

t.test('an Anthropic limit is spent only when the headers name it and its reset', async (t) => {
  const unified = (fields) =>
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]));
  t.strictSame(
    anthropicLimits({ ...spent('input-tokens'), ...spent('requests'), 'anthropic-ratelimit-requests-remaining': '9' }),
    [{ name: 'input-tokens', primary: window(100, null), secondary: null }],
  );
  const plan = { status: 'rejected', 'representative-claim': 'five_hour', reset: `${reset}` };
  t.strictSame(anthropicLimits(unified({ ...plan, '5h-status': 'rejected', '7d-status': 'allowed' })), [
    { name: 'five_hour', primary: window(100), secondary: null },
  ]);
  t.strictSame(anthropicLimits(unified({ ...plan, status: 'allowed' })), []);
  t.strictSame(anthropicLimits({ 'anthropic-ratelimit-tokens-remaining': '0', 'retry-after': '30' }), []);
});

t.test('a row leaves out what has reset, is over a day old, or lies in the future', async (t) => {
  const now = reset * 1000 - 1;
  const row = (changes) =>
    usageRow(
      { id: 'work', type: 'codex' },
      { name: 'codex', observedAt: now, primary: window(1), secondary: null, ...changes },
      now,
    );
  const past = { ...window(9), resetsAt: reset - 1 };
  t.hasStrict(row({ secondary: past }), { limitId: 'gateway:work:codex', limitName: 'Codex · work', secondary: null });
  t.equal(row({ primary: past }), undefined);
  t.strictSame(
    [-86_400_001, -86_400_000, 300_000, 300_001].map((ms) => !!row({ observedAt: now + ms })),
    [false, true, true, false],
  );
});

t.test('a counter shows at once, beside every native field', async (t) => {
  const { config, observe, rows } = setUp(t);
  t.equal(withGatewayUsage(native, config), native);
  observe(0).reply(429, codexHeaders('100'));
  observe(2).reply(200, codexHeaders('5'));
  t.hasStrict(withGatewayUsage(native, config), native);
  t.strictSame(
    rows().map(({ limitId, primary }) => [limitId, primary]),
    [['gateway:work:codex', window(100)]],
  );
  const { rateLimitsByLimitId } = withGatewayUsage({ ...native, rateLimitsByLimitId: null }, config);
  t.equal(rateLimitsByLimitId.codex, native.rateLimits);
});

const changes = {
  edited: (file) => writeFileSync(file, 'terces!'),
  replaced: (file) => (writeFileSync(`${file}.new`, 'secret'), renameSync(`${file}.new`, file)),
  'given another mode': (file) => chmodSync(file, 0o400),
  removed: (file) => renameSync(file, `${file}.old`),
};
for (const [what, change] of Object.entries(changes)) {
  t.test(`a counter is dropped when the credential file is ${what}`, async (t) => {
    const { credentialFile, observe, rows } = setUp(t);
    const inFlight = observe(0);
    observe(0).reply(200, codexHeaders('5'));
    t.equal(rows().length, 1);
    change(credentialFile);
    inFlight.reply(200, codexHeaders('6'));
    t.strictSame(rows(), []);
  });
}

t.test('the saved counters hold nothing of the credential', async (t) => {
  const { folder, observe } = setUp(t);
  observe(0).reply(200, codexHeaders('5'));
  await JsonStore.settled();
  const text = readFileSync(path.join(folder, 'usage.json'), 'utf8');
  t.strictSame(JSON.parse(text).data.work[0].primary, window(5));
  t.notMatch(text, 'secret');
});

t.test('each Anthropic rejection has a row, until a request is allowed', async (t) => {
  const { observe, rows } = setUp(t);
  observe(1).reply(200, spent('requests'));
  t.strictSame(rows(), []);
  observe(1).reply(429, spent('requests'));
  observe(1).reply(429, spent('output-tokens'));
  t.strictSame(
    rows().map(({ limitName }) => limitName),
    ['Anthropic · claude · requests', 'Anthropic · claude · output tokens'],
  );
  observe(1).reply(200, {});
  t.strictSame(rows(), []);
});

t.test('a state file that cannot be written is logged, and the counter still shows', async (t) => {
  const { folder, observe, rows } = setUp(t);
  mkdirSync(path.join(folder, 'usage.json'));
  const event = await new Promise((resolve) => observe(0, resolve).reply(200, codexHeaders('5')));
  t.equal(event, 'usage_not_saved');
  t.equal(rows().length, 1);
});
