import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { tempFolder } from '../base/testing/temp-folder.js';
import { engineVersion } from '../engines/ask-engine.js';
import { engineBinary } from '../engines/engine-paths.js';
import { engines, startEngine } from '../gateway/testing/real-engine.js';
import { codeModeHost } from './code-mode-host.js';
import { prepareCatalog } from './prepare-catalog.js';
import { configOf, nativeRow, plainProvider, serve } from './testing/fixtures.js';

const models = {
  'gw/bare': { upstream: 'a' },
  'gw/full': { upstream: 'b', displayName: 'Full', reasoningEfforts: ['low', 'high'], multiAgentVersion: 'v2' },
};

function setUp(t, engine = engineBinary(engines.pinned)) {
  const [codexHome, stateDirectory] = [tempFolder(t), tempFolder(t)];
  const prepare = (aliases = models, settings = {}) =>
    prepareCatalog(configOf([plainProvider(aliases)], { stateDirectory, ...settings }), { engine, codexHome });
  const writeCache = async (rows, version) => {
    const cache = { client_version: version ?? (await engineVersion(engine, stateDirectory)), models: rows };
    writeFileSync(path.join(codexHome, 'models_cache.json'), JSON.stringify(cache));
  };
  return { codexHome, prepare, writeCache };
}

const slugsIn = ({ file }) => JSON.parse(readFileSync(file, 'utf8')).models.map(({ slug }) => slug);

for (const [name, engine] of Object.entries(engines)) {
  t.test(`the ${name} engine loads the catalog, and lists the aliases as the picker does`, async (t) => {
    const { codexHome, prepare } = setUp(t);
    const catalog = await prepare(models, { gatewayEngine: engine });
    t.strictSame([catalog.warnings, readdirSync(codexHome)], [[], []]);
    t.equal(statSync(catalog.file).mode & 0o777, 0o600);

    const url = await serve(t, (_, response) => response.writeHead(404).end());
    for (const [index, entry] of catalog.entries.entries()) {
      const { request } = await startEngine(t, { engine, home: tempFolder(t), url, row: catalog.rows[index] });
      t.strictSame((await request('model/list', {})).data, [{ ...entry, isDefault: true }]);
    }
  });
}

t.test('a new native model arrives with the cache, unless another version wrote it', async (t) => {
  const { prepare, writeCache } = setUp(t);
  await writeCache([nativeRow('nat-old')], '0.1.0');
  const bundled = slugsIn(await prepare());
  t.strictSame([bundled.includes('nat-old'), bundled.includes('gpt-5.5')], [false, true]);
  await writeCache([nativeRow('nat-3')]);
  t.strictSame(slugsIn(await prepare()), ['gw/bare', 'gw/full', 'nat-3', 'codex-auto-review']);
  await t.rejects(prepare({ 'nat-3': { upstream: 'a' } }), { message: 'to an alias: nat-3.' });
});

t.test("the user's own catalog comes before the cache", async (t) => {
  const { codexHome, prepare, writeCache } = setUp(t);
  await writeCache([nativeRow('nat-3')]);
  writeFileSync(path.join(codexHome, 'mine.json'), JSON.stringify({ models: [nativeRow('mine')] }));
  writeFileSync(path.join(codexHome, 'config.toml'), '\uFEFFmodel_catalog_json = "mine.json"\r\n');
  t.strictSame(slugsIn(await prepare({})), ['mine', 'codex-auto-review']);
});

t.test('a native row that the executor cannot read costs only that row', async (t) => {
  const { prepare, writeCache } = setUp(t);
  await writeCache([nativeRow('nat-1'), nativeRow('nat-future', { shell_type: 'hologram' })]);
  const catalog = await prepare();
  t.strictSame(slugsIn(catalog), ['gw/bare', 'gw/full', 'nat-1', 'codex-auto-review']);
  t.match(catalog.warnings, [/^The model nat-future cannot be used in gateway chats.*unknown variant `hologram`/]);
});

t.test('a state folder that cannot be made is named, and not blamed on the engine', async (t) => {
  const stateDirectory = path.join(tempFolder(t), 'file');
  writeFileSync(stateDirectory, '');
  await t.rejects(setUp(t).prepare(models, { stateDirectory }), {
    message: `The folder ${stateDirectory} cannot be written (ENOTDIR). Make it writable, or set "stateDirectory" in the gateway config.`,
  });
});

t.test('only a change of rows makes a new file, and the old one stays as it was', async (t) => {
  const { prepare } = setUp(t);
  const first = await prepare();
  const text = readFileSync(first.file, 'utf8');
  t.equal((await prepare(models, { nativeModelPickerPlacement: 'last' })).digest, first.digest);
  t.not((await prepare({ 'gw/bare': { upstream: 'a' } })).file, first.file);
  t.equal(readFileSync(first.file, 'utf8'), text);
  rmSync(first.file);
  t.equal(readFileSync((await prepare()).file, 'utf8'), text);
});

t.test("Code Mode needs the engine's own host, which is found behind npm's launcher too", async (t) => {
  const { prepare } = setUp(t);
  const toolMode = async (gatewayEngine) =>
    (await prepare({ 'gw/code': { upstream: 'a', toolMode: 'code_mode' } }, { gatewayEngine })).rows[0].tool_mode;
  t.equal(await toolMode(engines.previous), 'code_mode');

  const alone = path.join(tempFolder(t), 'codex');
  copyFileSync(engineBinary(engines.previous), alone);
  t.equal(await toolMode(alone), 'direct');
  t.equal(codeModeHost('/a/codex-cli/CodexCLI.app/Contents/MacOS/codex'), '/a/codex-cli/bin/codex-code-mode-host');
  await t.rejects(toolMode(`${alone}-missing`), {
    name: 'UserError',
    message: /^There is no engine at .*codex-missing/,
  });

  if (`${process.platform}-${process.arch}` !== 'linux-x64')
    return t.pass('only Linux x64 hosts have known digests', { skip: true });
  writeFileSync(`${alone}-code-mode-host`, 'another program');
  await t.rejects(toolMode(alone), { message: /codex-code-mode-host is not the file released with Codex 0\.162\.0/ });
});
