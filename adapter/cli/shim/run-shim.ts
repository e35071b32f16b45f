import { sessionAddress, STDIO } from '../../engines/codex-arguments.js';
import { type Exit, exitLike, runUnchanged } from '../../engines/engine-command.js';
import { behindLauncher, followAppUpdate } from '../../engines/engine-paths.js';
import { StdioEngine } from '../../engines/stdio-engine.js';
import type { ShimOptions } from '../../host/host.js';

/** Does what `codex` would do with these arguments, and ends as it would end. */
export async function runShim(given: ShimOptions): Promise<void> {
  const options = { ...given, codex: followAppUpdate(given.codex) };
  const address = sessionAddress(options.args);
  if (address === undefined) exitLike(await delegate(options));
  if (address !== STDIO) exitLike(await (await import('../../listener/run-listener.js')).runListener(address, options));

  // The engine takes longer to start than the rest of the adapter takes to load, so it goes first.
  const engine = behindLauncher(options.codex);
  const native = await StdioEngine.start({ engine, args: options.args });
  const { serveStdio } = await import('../../listener/serve-stdio.js');
  exitLike(await serveStdio(native, { ...options, codex: engine }));
}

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

async function delegate(options: ShimOptions): Promise<Exit> {
  const { codex, config, ssh, args: typed } = options;
  const [{ readCommand }, { isPlainlyNative }] = await Promise.all([
    import('./read-command.js'),
    import('./is-plainly-native.js'),
  ]);
  // npm's script tells Codex how it was installed, which `codex update` needs. It may find no Node on the PATH.
  const isScript = behindLauncher(codex) !== codex;
  const runNative = (args: string[]): Promise<Exit> =>
    runUnchanged(isScript ? { engine: process.execPath, args: [codex, ...args] } : { engine: codex, args });

  const command = readCommand(typed);
  if (command && !(await isPlainlyNative(command, config)))
    return (await import('./run-command.js')).runCommand(command, options, runNative);
  return runNative(ssh ? await (await import('../../install/ssh/control-socket.js')).pointProxy(typed, config) : typed);
}
