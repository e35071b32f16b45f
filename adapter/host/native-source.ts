import type { NativeSource } from '../catalog/native/native-rows.js';
import { resolvePath } from '../config/resolve-path.js';
import { isSetting, parseArguments } from '../engines/codex-arguments.js';
import { flagValue } from '../engines/config-flag.js';
import { locateProgram } from '../engines/programs.js';

/** The native binary by its absolute path, and the catalog that the client's `-c` flags give it. */
export async function nativeSource(engine: string, args: readonly string[]): Promise<Omit<NativeSource, 'codexHome'>> {
  const setting = parseArguments(args)
    .filter(isSetting)
    .flatMap(({ value = '' }) => /^\s*model_catalog_json\s*=(.+)/s.exec(value)?.[1]?.trim() ?? [])
    .at(-1);
  return { engine: locateProgram(engine), nativeCatalog: setting && resolvePath(String(await flagValue(setting))) };
}
