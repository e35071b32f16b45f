import type { Command } from 'commander';
import { userPath } from '../../base/paths.js';
import { clearEarlierResults, type ReporterChoice, reporterOption } from '../running/options.js';

export function mergeCommand(program: Command): void {
  program
    .command('merge')
    .description('join the shards of a run or a gate, and give their one verdict')
    .argument('<dirs...>', 'the folder of each shard')
    .requiredOption('--out <dir>', 'where the joined receipts go')
    .addOption(reporterOption())
    .addHelpText('after', '\nExample:\n  harness merge shard-1 shard-2 shard-3 --out reports/gate')
    .action(async (folders: string[], { out, reporter }: { out: string; reporter?: ReporterChoice[] }) => {
      await clearEarlierResults({ reporter });
      const { mergeFolders } = await import('../../release/gate/merge-folders.js');
      const { conclude } = await import('../running/conclude.js');
      await conclude({ summary: await mergeFolders(folders, out), out: userPath(out) }, reporter);
    });
}
