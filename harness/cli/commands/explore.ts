import { randomInt } from 'node:crypto';
import type { Command } from 'commander';
import { repeatFlags } from '../../runner/run-options.js';
import { type CommandOptions, positiveInteger, withRunOptions } from '../running/options.js';

interface ExploreOptions extends CommandOptions {
  seed?: number;
  runs: number;
  gatewayChats: boolean;
}

export function exploreCommand(program: Command): void {
  withRunOptions(program.command('explore'), 'baseline', 'private')
    .description('run generated sequences of client actions, and shrink a failure to a trace')
    .option('--seed <n>', 'the same seed and runs give the same sequences (default: a random one)', positiveInteger)
    .option('--runs <n>', 'how many sequences', positiveInteger, 100)
    .option('--no-gateway-chats', 'only native chats, for an adapter that knows no others')
    .addHelpText('after', '\nExample:\n  harness explore --seed 7 --runs 500')
    .action(async ({ seed = randomInt(1, 1_000_000), runs, gatewayChats, ...options }: ExploreOptions) => {
      const { exploreScenario } = await import('../../sources/explore/explore-scenario.js');
      const { outputFolder } = await import('../../evidence/output-folder.js');
      const { runAndReport } = await import('../running/run-and-report.js');
      const out = await outputFolder(options.out);
      console.error(`Exploring from seed ${seed}.`);
      const scenario = exploreScenario({ seed, runs, gatewayChats, out, flags: repeatFlags(options) });
      await runAndReport([scenario], { ...options, out });
    });
}
