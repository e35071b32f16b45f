import type { Command } from 'commander';
import { shownPath, userPath } from '../../base/paths.js';

export function reportCommand(program: Command): void {
  program
    .command('report')
    .description('write one HTML page, for use offline, about a run, a gate or a comparison')
    .argument('<dir>', 'the folder with its receipts')
    .option('--out <file>', 'where the page goes (default: report.html in that folder)', userPath)
    .addHelpText('after', '\nExample:\n  harness report reports/gate')
    .action(async (folder: string, { out }: { out?: string }) => {
      const { readEvidence } = await import('../../evidence/read-evidence.js');
      const { writeReport } = await import('../../report/html/write-report.js');
      console.log(shownPath(await writeReport(await readEvidence(folder), out)));
    });
}
