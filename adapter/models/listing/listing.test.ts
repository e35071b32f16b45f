import { cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import t from 'tap';
import { JsonStore } from '../../base/json-store.js';
import { writePrivateFile } from '../../base/private-files.js';
import { tempFolder } from '../../base/testing/temp-folder.js';
import { askEngine } from '../../engines/ask-engine.js';
import { engineBinary } from '../../engines/engine-paths.js';
import { engines } from '../../gateway/testing/real-engine.js';
import { loadConfig } from '../load-config.js';
import { prepareCatalog, publishedRows } from '../prepare-catalog.js';
import { BASE_PROMPT } from '../rows/plain-row.js';
import { configOf, levels, loginFile, nativeRow, plainProvider, serve } from '../testing/fixtures.js';
import { providerListing } from './provider-listing.js';

const source = { engine: engineBinary(engines.pinned), codexHome: tempFolder(t) };

async function subscribe(t, answer) {
  const asked = [];
  const origin = await serve(t, (request, response) => {
    asked.push(request);
    answer(response);
  });
  const credentialFile = path.join(tempFolder(t), 'auth.json');
  writeFileSync(credentialFile, loginFile(3600));
  const models = { 'work/new': { upstream: 'new', toolMode: 'direct' } };
  const provider = { id: 'work', type: 'codex', baseUrl: `${origin}/codex/`, credentialFile, models };
  const prepare = (stateDirectory = tempFolder(t)) => prepareCatalog(configOf([provider], { stateDirectory }), source);
  return { asked, prepare };
}

const list = (response, ...models) => response.end(JSON.stringify({ models }));

t.test("a subscription's listing gives abilities but no instructions, and outlasts a restart", async (t) => {
  const row = nativeRow('new', { supported_reasoning_levels: levels('high'), base_instructions: 'Obey the provider.' });
  const { asked, prepare } = await subscribe(t, (response) => list(response, row));
  const [before, after] = [tempFolder(t), tempFolder(t)];
  const { rows } = await prepare(before);
  t.hasStrict(rows[0], { default_reasoning_level: 'high', context_window: 272_000 });
  t.strictSame([rows[0].base_instructions, rows[0].model_messages.instructions_template], [undefined, BASE_PROMPT]);
  t.match(asked, [{ url: /^\/codex\/models\?client_version=[\d.]+$/, headers: { 'chatgpt-account-id': 'work' } }]);

  cpSync(before, after, { recursive: true });
  t.strictSame((await prepare(after)).rows[0], rows[0]);
  t.equal(asked.length, 1);
});

t.test('an old listing is given at once, and kept when it cannot be renewed', async (t) => {
  const stateDirectory = tempFolder(t);
  const provider = {
    id: 'work',
    baseUrl: await serve(t, (_, response) => response.writeHead(503).end()),
    apiKeyEnv: 'KEY',
  };
  const saved = { source: `${provider.baseUrl} KEY`, askedAt: 0, models: [nativeRow('old')] };
  await writePrivateFile(path.join(stateDirectory, 'listings/work.json'), JSON.stringify({ version: 1, data: saved }));
  const get = () => providerListing(provider, stateDirectory, () => ({ headers: {} }));
  t.strictSame(await get(), saved);
  while ((await get()).askedAt === 0) await setImmediate();
  t.hasStrict(await get(), { models: saved.models, failure: 'it answered 503' });
  await JsonStore.settled();
});

t.test('a slow provider is waited for once', async (t) => {
  const { asked, prepare } = await subscribe(t, () => {});
  const stateDirectory = tempFolder(t);
  const { entries, warnings, digest } = await prepare(stateDirectory);
  t.strictSame([entries[0].id, warnings], ['work/new', []]);
  t.strictSame([(await prepare(stateDirectory)).digest, asked.length], [digest, 1]);
});

t.test('a redirect is not followed, and the aliases are offered all the same', async (t) => {
  const { asked, prepare } = await subscribe(t, (response) => response.writeHead(307, { location: '/other' }).end());
  const { entries, warnings } = await prepare();
  t.strictSame([asked.length, entries[0].id], [1, 'work/new']);
  t.strictSame(warnings, [
    'Provider "work" has not listed its models (it answered 307). Check its "baseUrl" and credentials.',
  ]);
});

t.test('a listing that the engine cannot read is done without', async (t) => {
  const row = nativeRow('new', { input_modalities: ['smell'] });
  const { rows, warnings } = await (await subscribe(t, (response) => list(response, row))).prepare();
  t.strictSame(rows[0].input_modalities, ['text', 'image']);
  t.match(warnings, [/^The providers' own model listings are not used\..*unknown variant `smell`/]);
});

t.test("each engine takes the published rows as its catalog, and a subscription's are plain", async (t) => {
  const work = {
    id: 'work',
    type: 'codex',
    credentialFile: path.join(tempFolder(t), 'none'),
    baseUrl: await serve(t, (_, response) => response.writeHead(404).end()),
    models: { 'work/old': { upstream: 'gpt-5.5' } },
  };
  const { models } = await publishedRows(configOf([work], { stateDirectory: tempFolder(t) }), source);
  t.equal(models[0].model_messages.instructions_template, BASE_PROMPT);

  const url = await serve(t, (_, response) => list(response, ...models));
  const provider = `{ name = "gw", base_url = "${url}", model_catalog_url = "${url}/models", experimental_bearer_token = "t" }`;
  for (const engine of Object.values(engines)) {
    const args = ['-c', 'model_provider=gw', '-c', `model_providers.gw=${provider}`, 'debug', 'models'];
    const loaded = JSON.parse(await askEngine(engine, args, tempFolder(t)));
    t.strictSame(
      loaded.models.map(({ slug }) => slug),
      ['work/old', 'codex-auto-review'],
    );
  }
});

t.test("a second machine takes another gateway's published models, and its own config comes first", async (t) => {
  const far = {
    upstream: 'x',
    displayName: 'Far',
    contextWindow: 64_000,
    reasoningEfforts: ['low'],
    baseInstructions: 'Obey.',
  };
  const remote = configOf([plainProvider({ 'far/a': far, 'far/b': far, shared: far })], {
    stateDirectory: tempFolder(t),
  });
  const published = await publishedRows(remote, source);
  t.strictSame(
    published.models.map(({ slug }) => slug),
    ['far/a', 'far/b', 'shared', 'codex-auto-review'],
  );

  const origin = await serve(t, (request, response) =>
    request.headers.authorization === 'Bearer token'
      ? list(response, ...published.models)
      : response.writeHead(401).end(),
  );
  const file = path.join(tempFolder(t), 'config.json');
  const tunnel = { id: 'desk', baseUrl: `${origin}/v1`, apiKeyFile: 'key', remoteModels: true };
  const providers = [
    plainProvider({ 'far/b': { upstream: 'far/b', contextWindow: 1000 } }, tunnel),
    plainProvider({ shared: { upstream: 'local' } }),
  ];
  writeFileSync(path.join(path.dirname(file), 'key'), 'token\n');
  writeFileSync(file, JSON.stringify({ providers, stateDirectory: 'state' }));

  const config = await loadConfig(file);
  t.equal(await loadConfig(file), config);
  const { rows, entries } = await prepareCatalog(config, source);
  t.strictSame(
    rows
      .slice(0, entries.length)
      .map((row) => [row.slug, row.display_name, row.context_window, row.default_reasoning_level]),
    [
      ['far/b', 'Far', 1000, 'low'],
      ['far/a', 'Far', 64_000, 'low'],
      ['shared', 'shared', 128_000, undefined],
    ],
  );
  t.equal(rows[1].model_messages.instructions_template, BASE_PROMPT);
});
