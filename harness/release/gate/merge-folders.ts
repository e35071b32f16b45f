import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { CannotRun } from '../../base/errors.js';
import { jsonText, writeOutput } from '../../base/files.js';
import { userPath } from '../../base/paths.js';
import { GATE_FILE, REPORT_FILE } from '../../evidence/formats/file-names.js';
import { joinShards } from '../../evidence/join-shards.js';
import { outputFolder, setAside } from '../../evidence/output-folder.js';
import { copyTranscripts, readEvidence } from '../../evidence/read-evidence.js';
import { summarise } from '../../evidence/summary/summarise.js';
import type { Summary } from '../../evidence/summary/summary.js';
import { sealGate } from './seal-gate.js';

/** Writes into `out` what the run or gate would have left had it not been sharded, and judges that. */
export async function mergeFolders(folders: string[], out: string): Promise<Summary> {
  const [target, ...sources] = await Promise.all([out, ...folders].map(placeOf));
  if (sources.includes(target as string)) {
    throw new CannotRun(`${userPath(out)} is among the folders to merge. Name another folder with --out.`);
  }
  await setAside(userPath(out), { receipts: true });
  const parts = await Promise.all(folders.map(readEvidence));
  const joined = joinShards(parts);

  const folder = await outputFolder(out, [...(joined.gate ? [GATE_FILE, REPORT_FILE] : []), ...joined.receipts.keys()]);
  for (const part of parts) await copyTranscripts(part, folder);
  for (const [file, receipt] of joined.receipts) await writeOutput(path.join(folder, file), jsonText(receipt));
  return joined.gate ? sealGate({ ...joined, folder }) : summarise(joined);
}

const placeOf = (typed: string): Promise<string> => realpath(userPath(typed)).catch(() => userPath(typed));
