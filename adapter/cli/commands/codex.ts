import type { Command } from 'commander';
import { exitLike } from '../../engines/engine-command.js';
import { targetOf, type TargetOptions, withTargetOptions } from '../target-options.js';

export function codexCommand(program: Command): void {
  withTargetOptions(program.command('codex'))
    .description("open Codex's terminal client, with the gateway models in its picker")
    .argument('[arguments...]', "Codex's own arguments, after ours")
    .allowUnknownOption()
    .passThroughOptions()
    .addHelpText(
      'after',
      '\nExamples:\n  gateway codex\n  gateway codex -m claude/sonnet-5-5\n  gateway codex resume --last\n  gateway codex exec -m claude/sonnet-5-5 "Explain this project"',
    )
    .action(async (args: string[], options: TargetOptions) => {
      const { runCodex } = await import('../shim/run-codex.js');
      exitLike(await runCodex(targetOf(options), args));
    });
}
