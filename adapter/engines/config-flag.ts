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
