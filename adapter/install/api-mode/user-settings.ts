import type { ConfigEdit, ConfigReadResponse, ConfigWriteResponse } from '#protocol/v2';
import { UserError } from '../../base/errors.js';
import { isObject } from '../../base/json.js';
import { askAppServer, signedOutServer } from '../../engines/engine-client.js';
import type { NativeSource } from '../../models/native/native-rows.js';

/** Values of `config.toml` by their dotted keys. Null stands for an absent key. */
export type Settings = Record<string, ConfigEdit['value']>;

interface UserSettings {
  read: (keys: string[]) => Promise<Settings>;
  /** All or nothing, and nothing if the file has changed since it was read. */
  write: (settings: Settings) => Promise<ConfigWriteResponse>;
}

/** The user's `config.toml`, through the engine's own editor, which keeps comments and never writes a key twice. */
export async function withUserSettings<T>(
  { engine }: NativeSource,
  use: (settings: UserSettings) => Promise<T>,
): Promise<T> {
  return askAppServer(signedOutServer(engine), (call) => {
    let expectedVersion: string | undefined;
    return use({
      async read(keys) {
        const { layers } = await call<ConfigReadResponse>('config/read', { includeLayers: true });
        const user = layers?.find(({ name }) => name.type === 'user');
        if (!user) throw new UserError('Codex reports no user config. Run `codex doctor`.');
        expectedVersion = user.version;
        return Object.fromEntries(keys.map((key) => [key, valueAt(user.config, key)]));
      },
      write(settings) {
        const edits = Object.entries(settings).map(([keyPath, value]): ConfigEdit => {
          return { keyPath, value, mergeStrategy: 'replace' };
        });
        return call<ConfigWriteResponse>('config/batchWrite', { edits, expectedVersion });
      },
    });
  });
}

function valueAt(config: unknown, key: string): Settings[string] {
  const value = key.split('.').reduce((table, name) => (isObject(table) ? table[name] : undefined), config);
  return value ?? null;
}
