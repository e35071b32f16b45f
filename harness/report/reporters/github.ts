import { randomUUID } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { caseText, needsAttention, type Summary } from '../../evidence/summary/summary.js';
import { markdown } from './markdown.js';
import { terminal } from './terminal.js';

/** Annotations and the terminal's text for the log of a GitHub Actions step, and Markdown for the run's page. */
export async function github(summary: Summary, out: string): Promise<string> {
  const page = process.env.GITHUB_STEP_SUMMARY;
  if (page) await appendFile(page, markdown(summary));

  const annotations = [
    ...summary.problems.map((problem) => annotation('error', 'Evidence refused', problem)),
    ...summary.cases
      .filter(needsAttention)
      .map((found) => annotation(found.blocks ? 'error' : 'warning', found.title, caseText(found))),
  ];
  // A failure quotes what an adapter printed, which the runner must not take for commands.
  const token = randomUUID();
  return [...annotations, `::stop-commands::${token}`, terminal(summary, out), `::${token}::`, ''].join('\n');
}

const annotation = (level: 'error' | 'warning', title: string, message: string): string =>
  `::${level} title=${title.replace(/[%\r\n:,]/g, encodeURIComponent)}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`;
