import { existsSync } from 'node:fs';
import { access, constants, mkdir, mkdtemp, readdir, readFile, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { CannotRun, messageOf } from '../base/errors.js';
import { dig, digList, digText, type Json, tryParse } from '../base/json.js';
import { userPath } from '../base/paths.js';
import { COMPARED_FOLDERS, COMPARISON_FILE, GATE_FILE, REPORT_FILE, REPORT_MARK } from './formats/file-names.js';
import { fileName, isReceipt, transcriptsFile } from './formats/receipt-schema.js';

/**
 * The folder that `--out` names, else a new one in `reports/`. It exists and is writable before any case runs. `files`
 * are those to be written. Earlier results have been set aside by now, except for the receipts that a plain run replaces.
 */
export async function outputFolder(
  out: string | undefined,
  files: string[] = [],
  { replacesReceipts = false } = {},
): Promise<string> {
  const folder = userPath(out ?? 'reports');
  for (const file of out === undefined ? [] : files.map((name) => path.join(folder, name))) {
    if (!existsSync(file) || (replacesReceipts && (await holdsReceipt(file)))) continue;
    throw new CannotRun(
      `${file} is no result of an earlier run in ${folder}. Move it, or name another folder with --out.`,
    );
  }
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
    const now = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
    return out === undefined ? await mkdtemp(path.join(folder, `${now}-`)) : folder;
  } catch (error) {
    throw new CannotRun(
      `Receipts cannot be written to ${folder}: ${messageOf(error)}. Name another folder with --out.`,
    );
  }
}

const EARLIER = '.earlier';

/**
 * Moves an earlier gate, comparison or report out of a folder's way, so that it cannot stand for the next and is not
 * lost either. With `receipts`, those of plain runs go too. A file is known by its content, and all others stay.
 */
export async function setAside(folder: string, { receipts = false } = {}): Promise<void> {
  const files = [...(await verdictFiles(folder)), ...(receipts ? await receiptFiles(folder) : [])];
  if (files.length === 0) return;
  try {
    await rm(path.join(folder, EARLIER), { recursive: true, force: true });
    for (const file of files) {
      const target = path.join(folder, EARLIER, path.relative(folder, file));
      await mkdir(path.dirname(target), { recursive: true });
      if (existsSync(file)) await rename(file, target);
    }
  } catch (error) {
    throw new CannotRun(
      `The results in ${folder} cannot be moved: ${messageOf(error)}. Name another folder with --out.`,
    );
  }
}

const holdsReceipt = async (file: string): Promise<boolean> => isReceipt(await jsonOf(file));

async function verdictFiles(folder: string): Promise<string[]> {
  const at = (name: string): string => path.join(folder, name);
  const gate = await jsonOf(at(GATE_FILE));
  const isComparison = dig(await jsonOf(at(COMPARISON_FILE)), 'comparisonVersion') !== undefined;
  const legs = digList(gate, 'release', 'legs').flatMap((leg) => fileName.safeParse(dig(leg, 'id')).data ?? []);
  const subfolders = [...legs, ...(isComparison ? COMPARED_FOLDERS : [])];
  return [
    ...(dig(gate, 'gateVersion') === undefined ? [] : [at(GATE_FILE)]),
    ...(isComparison ? [at(COMPARISON_FILE)] : []),
    ...((await textOf(at(REPORT_FILE))).includes(REPORT_MARK) ? [at(REPORT_FILE)] : []),
    ...(await Promise.all(subfolders.map((name) => receiptFiles(at(name))))).flat(),
  ];
}

/** The receipts in a folder, and the transcripts that they name. */
async function receiptFiles(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  const found: string[] = [];
  for (const name of names.filter((one) => one.endsWith('.json'))) {
    const content = await jsonOf(path.join(folder, name));
    if (!isReceipt(content)) continue;
    const named = digList(content, 'cases').map((one) => transcriptsFile.safeParse(digText(one, 'transcripts')).data);
    found.push(name, ...named.filter((file) => file !== undefined));
  }
  return found.map((name) => path.join(folder, name));
}

const jsonOf = async (file: string): Promise<Json | undefined> => tryParse(await textOf(file));

const textOf = async (file: string): Promise<string> =>
  new TextDecoder().decode(await readFile(file).catch(() => undefined));
