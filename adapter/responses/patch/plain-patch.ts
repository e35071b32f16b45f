import { isObject, type JsonObject, tryParse } from '../../base/json.js';
import { mendPatch } from './mend-patch.js';

const maxWrappings = 6;

/** Arguments beside a patch that cannot change what it does. Any other, such as `workdir`, might. */
const remark = /^(explanation|description|justification|reason|summary|title|timeout\w*|(file_?)?(path|name)|file)$/i;

const command = String.raw`(?:apply_?patch|git apply(?: -)?|patch -p1)`;
const heredoc = new RegExp(String.raw`^(?:${command}|cat)? ?<<-? ?(['"]?)(\w+)\1(?: ?\| ?${command})?$`);
const quoted = /^apply_?patch\s+(?:'([^']*)'|"([^"\\$`]*)"|(\*[^]*))$|^apply_?patch\s*\(?("[^]*")\)?$/;
const sentence = /^\p{Lu}[^`<>|&]*[.:!]$/u;

/**
 * A patch in the form that the engine takes, from whichever wrapping a model gave it. A valid patch comes back as it is.
 * Undefined where the meaning is not plain, or the patch may have been cut short.
 */
export function plainPatch(given: unknown, depth = 0): string | undefined {
  if (depth > maxWrappings) return undefined;
  if (Array.isArray(given)) return fromList(given, depth + 1);
  if (isObject(given)) return fromObject(given, depth + 1);
  if (typeof given !== 'string') return undefined;
  const inner = tryParse(given) ?? unwrap(given);
  return inner === undefined ? mendPatch(given) : plainPatch(inner, depth + 1);
}

/** What lies inside one wrapping. One that is opened must be closed. */
function unwrap(given: string): unknown {
  const text = given.trim();
  const [, single, double, bare, encoded] = quoted.exec(text) ?? [];
  if (encoded) return tryParse(encoded);
  const argument = single ?? double ?? bare;
  if (argument !== undefined) return argument;
  // The line breaks were escaped once too often.
  if (!text.includes('\n')) return text.includes('\\n') ? tryParse(`"${text}"`) : undefined;

  const lines = text.split('\n');
  const [first = '', last = ''] = [lines[0]?.trimEnd(), lines.at(-1)?.trimEnd()];
  const tag = /^<(\w+)>$/.exec(first)?.[1];
  const closing = /^(`{3,}|~{3,}) ?[\w-]*$/.exec(first)?.[1] ?? heredoc.exec(first)?.[2] ?? (tag && `</${tag}>`);
  if (closing === last) return lines.slice(1, -1).join('\n');
  if (sentence.test(first)) return lines.slice(1).join('\n');
  const body = lines.slice(0, -1).join('\n');
  return sentence.test(last) && /(End Patch[ *]*|\n```)$/.test(body.trimEnd().slice(-40)) ? body : undefined;
}

/** A command's arguments, the lines of a patch, or several patches. */
function fromList(list: unknown[], depth: number): string | undefined {
  const [program, option, script] = list;
  if (list.length === 2 && /^apply_?patch$/.test(String(program))) return plainPatch(option, depth);
  if (list.length === 3 && /^(\/\S*\/)?(ba|z)?sh -l?c$/.test(`${String(program)} ${String(option)}`)) {
    return plainPatch(script, depth);
  }
  if (list.every((line) => typeof line === 'string')) return plainPatch(list.join('\n'), depth);
  const patches = list.map((one) => plainPatch(one, depth));
  return patches.includes(undefined) ? undefined : mendPatch(patches.join('\n'));
}

function fromObject(object: JsonObject, depth: number): string | undefined {
  if ('type' in object) return fromOperation(object);
  const [only, ...others] = Object.entries(object).filter(([key]) => !remark.test(key));
  if (!only || others.length > 0) return undefined;
  const [key, value] = only;
  const path = object.path ?? object.file_path;
  // Beside a path, `content` is what a file should hold, even if that is a diff.
  if (path !== undefined && !/^(input|patch|diff)$/.test(key)) return undefined;
  const isHunk = typeof value === 'string' && value.startsWith('@@');
  return isHunk ? fromOperation({ type: 'update_file', path, diff: value }) : plainPatch(value, depth);
}

const headers = new Map<unknown, string>([
  ['create_file', 'Add'],
  ['update_file', 'Update'],
  ['delete_file', 'Delete'],
]);

/** The form of the `apply_patch` tool in OpenAI's API. */
function fromOperation({ type, path, diff, ...rest }: JsonObject): string | undefined {
  const header = headers.get(type);
  if (!header || typeof path !== 'string' || path.includes('\n')) return undefined;
  if (!Object.keys(rest).every((key) => remark.test(key))) return undefined;
  if (header === 'Delete') return mendPatch(`*** Delete File: ${path}`);
  return typeof diff === 'string' ? mendPatch(`*** ${header} File: ${path}\n${diff}`) : undefined;
}
