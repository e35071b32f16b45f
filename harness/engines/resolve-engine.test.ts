import t from 'tap';
import { packagePath } from '../base/paths.js';
import { harnessCli } from '../testing/harness-cli.js';
import { resolveEngine } from './resolve-engine.js';

t.test('a version, its binary and its npm launcher all name the same verified engine', async (t) => {
  const engine = await resolveEngine('0.162.0');
  t.match(engine, { version: '0.162.0', identity: /npm-digest|codesign/ });
  t.same(await resolveEngine(engine.path), engine);
  t.same(await resolveEngine(packagePath('node_modules/codex-previous/bin/codex.js')), engine);
});

t.test('a program that only claims a published version is unverified', async (t) => {
  const file = harnessCli(t).write('codex', '#!/bin/sh\necho codex-cli 0.162.0\n', 0o755);
  t.match(await resolveEngine(file), { version: '0.162.0', identity: 'unverified' });
});
