import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { sha256 } from '../base/digests.js';
import { filesUnder } from '../base/files.js';
import { type JsonObject, tryParse } from '../base/json.js';
import type { PrivateHome } from '../engines/private-home.js';

/** The state of the files that an adapter must leave to the engine. `login` is the text that `auth.json` began with. */
export async function userFiles(home: PrivateHome, login: string | undefined): Promise<JsonObject> {
  const [config, auth, cache] = await Promise.all(
    ['config.toml', 'auth.json', 'models_cache.json'].map((name) => home.read(path.join(home.codex, name))),
  );
  const project = await Promise.all(
    (await filesUnder(home.work)).map(async (name) => [
      `work/${name}`,
      await readFile(path.join(home.work, name), 'utf8'),
    ]),
  );
  return {
    'config.toml': config,
    'auth.json': auth && (auth === login ? 'unchanged' : 'changed'),
    'models_cache.json': cache && rowsDigest(cache),
    ...(Object.fromEntries(project) as JsonObject),
  };
}

/** The engine stamps its cache with the time, so only the rows are compared. */
const rowsDigest = (cache: string): string =>
  sha256(JSON.stringify((tryParse(cache) as JsonObject | undefined)?.models ?? cache));
