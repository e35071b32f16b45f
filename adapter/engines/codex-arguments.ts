/** The options that take a value, at any level. The value of one may itself be the name of a command. */
const VALUE_OPTIONS = new Set(
  `-c --config --enable --disable --remote --remote-auth-token-env --env -i --image -m --model --local-provider -p --profile
  -s --sandbox -C --cd --add-dir -a --ask-for-approval --listen --startup-client-info --cloud-skills-snapshot
  --code-mode-host --ws-auth --ws-token-file --ws-token-sha256 --ws-shared-secret-file --ws-issuer --ws-audience
  --ws-max-clock-skew-seconds --thread-source --cyber-access-program --output-schema --color -o --output-last-message
  --base --commit --title --thread --message`.split(/\s+/),
);
export const HELP_OPTIONS = ['-h', '--help', '-V', '--version'];
const NO_SESSION_OPTIONS = [...HELP_OPTIONS, '--', '--print-startup-config', '--startup-oauth'];
const LISTEN_OPTIONS = new Set(['--listen', '--stdio']);

export const STDIO = 'stdio://';

/** An option with its value, a bare word, or `--` with all that follows it. `words` is how it was typed. */
export interface Argument {
  name: string;
  value: string | undefined;
  words: string[];
}

/** Where the `app-server` session that these arguments start would listen. Undefined for any other command. */
export function sessionAddress(args: readonly string[]): string | undefined {
  const parsed = parseArguments(args);
  if (commandWords(parsed) !== 'app-server' || hasOption(parsed, ...NO_SESSION_OPTIONS)) return undefined;
  return parsed.find(({ name }) => name === '--listen')?.value ?? STDIO;
}

export function withoutListen(args: readonly string[]): string[] {
  return parseArguments(args).flatMap(({ name, words }) => (LISTEN_OPTIONS.has(name) ? [] : words));
}

export function hasOption(parsed: readonly Argument[], ...names: string[]): boolean {
  return parsed.some(({ name }) => names.includes(name));
}

/** A subcommand's own option wins over the same one before it. */
export function optionValue(parsed: readonly Argument[], ...names: string[]): string | undefined {
  return parsed.findLast(({ name }) => names.includes(name))?.value;
}

/** The bare words, such as `app-server proxy`. */
export function commandWords(parsed: readonly Argument[]): string {
  return parsed.flatMap(({ name }) => (name.startsWith('-') ? [] : name)).join(' ');
}

export function isSetting({ name }: Argument): boolean {
  return name === '-c' || name === '--config';
}

/** The client's arguments for an executor on stdio, with `overrides` (`key=value`) winning over its own. */
export function executorArguments(args: readonly string[], overrides: readonly string[]): string[] {
  // `--enable` wins over any -c, wherever it stands.
  const isOverridden = ({ name, value }: Argument): boolean =>
    name === '--enable' && overrides.includes(`features.${value}=false`);
  const kept = parseArguments(args).filter(
    (argument) =>
      !LISTEN_OPTIONS.has(argument.name) && argument.name !== '--startup-sign-out' && !isOverridden(argument),
  );
  // Some engines drop every -c before a subcommand once there is one after it, so ours follow the last.
  const end = kept.findLastIndex(isSetting) + 1;
  const words = (part: Argument[]): string[] => part.flatMap((argument) => argument.words);
  return [...words(kept.slice(0, end)), ...overrides.flatMap((value) => ['-c', value]), ...words(kept.slice(end))];
}

export function parseArguments(args: readonly string[]): Argument[] {
  const parsed: Argument[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    const [, name, value] = /^(--[^=]+)=(.*)$/s.exec(word) ?? /^(-[a-zA-Z])=?(.+)$/s.exec(word) ?? [];
    if (word === '--') return [...parsed, { name: word, value: undefined, words: args.slice(index) }];
    if (name) parsed.push({ name, value, words: [word] });
    else if (!VALUE_OPTIONS.has(word)) parsed.push({ name: word, value: undefined, words: [word] });
    else parsed.push({ name: word, value: args[++index], words: args.slice(index - 1, index + 1) });
  }
  return parsed;
}

/** The value of an engine's `-c`. TOML reads JSON's scalars and lists, except for a bare DEL character. */
export function configFlag(key: string, value: unknown): string {
  return `${key}=${JSON.stringify(value).replaceAll('\x7f', '\\u007f')}`;
}

/** What the engine makes of the value of a `-c`. One that is not TOML is plain text, less any quotes around it. */
export async function flagValue(text: string): Promise<unknown> {
  const { parse } = await import('smol-toml');
  try {
    return parse(`value = ${text}`).value;
  } catch {
    return text.trim().replace(/^["']+|["']+$/g, '');
  }
}
