// Builds dist/: the pinned engine's protocol types, the adapter as a bundle, and the harness file by file.
import { existsSync } from 'node:fs';
import { chmod, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { execaNode } from 'execa';
import { dir } from 'tmp-promise';

const require = createRequire(import.meta.url);
const manifest = JSON.parse(await readFile('package.json', 'utf8'));
const forNode = { format: 'esm', platform: 'node', target: 'node20.19' };

await generateProtocolTypes('dist/protocol');
for (const folder of ['adapter', 'harness', 'scenarios']) await rm(`dist/${folder}`, { recursive: true, force: true });
await Promise.all([bundleAdapter(), transpile(['harness', 'scenarios']), bundleReportPage()]);
for (const bin of Object.values(manifest.bin)) await chmod(bin, 0o755);

async function generateProtocolTypes(out) {
  const { version } = require('@openai/codex/package.json');
  const stamp = path.join(out, `codex-${version}`);
  if (existsSync(stamp)) return;

  await rm(out, { recursive: true, force: true });
  await mkdir(out, { recursive: true });
  const home = await dir({ unsafeCleanup: true });
  await execaNode(
    require.resolve('@openai/codex/bin/codex.js'),
    ['app-server', 'generate-ts', '--experimental', '--out', out],
    { env: { HOME: home.path, CODEX_HOME: home.path }, extendEnv: false },
  ).finally(home.cleanup);

  for (const file of await filesUnder(out)) await rename(file, file.replace(/\.ts$/, '.d.ts'));
  // The generated imports have no file extensions, which only CommonJS resolution accepts.
  await writeFile(path.join(out, 'package.json'), '{ "type": "commonjs" }\n');
  await writeFile(stamp, '');
}

async function transpile(folders) {
  const files = (await Promise.all(folders.map(filesUnder))).flat();
  const entryPoints = files.filter((file) => !/\.test\.ts$|\/(testing|browser)\//.test(file));
  await build({ ...forNode, entryPoints, outbase: '.', outdir: 'dist' });
}

// A client waits for the adapter at every launch, and Node takes longer to find a small file than to run it.
async function bundleAdapter() {
  await build({
    ...forNode,
    entryPoints: ['adapter/cli/main.ts'],
    outdir: 'dist/adapter/cli',
    bundle: true,
    splitting: true,
    // These two read the config at every launch. The parts of zod that we use load in a sixth of the time of the whole.
    external: Object.keys(manifest.dependencies).filter((name) => !['zod', 'jsonc-parser'].includes(name)),
    mainFields: ['module', 'main'],
  });
}

async function bundleReportPage() {
  await build({
    entryPoints: ['harness/report/browser/page.ts', 'harness/report/browser/styles/page.css'],
    entryNames: '[name]',
    outdir: 'dist/harness/report/html',
    bundle: true,
    minify: true,
  });
}

async function filesUnder(folder) {
  const names = await readdir(folder, { recursive: true });
  return names.filter((name) => name.endsWith('.ts')).map((name) => path.join(folder, name));
}
