import path from 'node:path';
import { jsonText, writeOutput } from '../../base/files.js';
import { GATE_FILE } from '../../evidence/formats/file-names.js';
import type { Evidence } from '../../evidence/read-evidence.js';
import { summarise } from '../../evidence/summary/summarise.js';
import type { Summary } from '../../evidence/summary/summary.js';
import { writeReport } from '../../report/html/write-report.js';

/** Judges a gate's receipts, and writes its verdict and its report beside them. */
export async function sealGate(evidence: Evidence): Promise<Summary> {
  const summary = summarise(evidence);
  await writeOutput(path.join(evidence.folder, GATE_FILE), jsonText({ ...evidence.gate, verdict: summary.verdict }));
  return { ...summary, report: await writeReport(evidence) };
}
