import { Argument, type Command } from 'commander';
import { interruption } from '../../base/interruption.js';
import { runSuites, SUITES } from '../../bench/run-suites.js';
import { RUN_DEFAULTS, type RunOptions } from '../../runner/run-options.js';
import { positiveInteger } from '../running/options.js';

interface Options extends Pick<RunOptions, 'native' | 'adapter'> {
  rounds?: number;
  quick?: boolean;
  opencodex?: boolean;
  json?: boolean;
}

const HELP = `
Suites:
${Object.entries(SUITES)
  .map(([name, { about }]) => `  ${name.padEnd(10)}${about}`)
  .join('\n')}

Example:
  harness bench chat`;

export function benchCommand(program: Command): void {
  program
    .command('bench')
    .description('measure speed as ratios within one run: medians, with quartiles')
    .addArgument(new Argument('[suites...]', 'what to measure (default: all)').choices(Object.keys(SUITES)))
    .option('--native <engine>', 'the engine: a path or an npm version (default: the pinned one)')
    .option('--adapter <command>', "measure this command in place of Lockstep's adapter")
    .option('--rounds <n>', 'samples of each subject (default: 15, or 1 with --quick)', positiveInteger)
    .option('--quick', 'small inputs, only to see that the suites work')
    .option('--opencodex', 'install opencodex into the cache and measure it beside the gateway')
    .option('--json', 'print JSON')
    .addHelpText('after', HELP)
    .action(async (names: string[], { quick = false, opencodex = false, ...options }: Options) => {
      const { createContext } = await import('../../runner/create-context.js');
      const context = await createContext({ ...RUN_DEFAULTS, ...options }, interruption());
      await runSuites(names, { context, rounds: options.rounds ?? (quick ? 1 : 15), quick, opencodex }, options);
    });
}
