import type { ShimOptions } from '../host/host.js';

/** Reads `codex-shim [--config FILE] --codex ENGINE -- ...`. Undefined leaves any other spelling to the full parser. */
export function shimOptions([command, ...words]: readonly string[]): ShimOptions | undefined {
  const end = words.indexOf('--');
  if (command !== 'codex-shim' || end === -1 || end % 2 !== 0) return undefined;

  const values = new Map<string | undefined, string | undefined>();
  for (let index = 0; index < end; index += 2) values.set(words[index], words[index + 1]);
  const [codex, config] = [values.get('--codex'), values.get('--config')];
  const isWhole = codex !== undefined && values.size === (config === undefined ? 1 : 2);
  return isWhole ? { codex, config, args: words.slice(end + 1) } : undefined;
}
