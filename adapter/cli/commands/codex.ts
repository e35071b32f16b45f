import type { Command } from 'commander';
import { exitLike } from '../../engines/engine-command.js';
import type { ShimOptions } from '../../host/host.js';
import { runShim } from '../shim/run-shim.js';
import { targetOf, type TargetOptions, withTargetOptions } from './target-options.js';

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

export function codexShimCommand(program: Command): void {
  program
    .command('codex-shim')
    .description(
      'stand in for `codex`: add the gateway models to its sessions and commands, and run all else unchanged',
    )
    .requiredOption('--codex <engine>', 'the real Codex binary')
    .option('--config <file>', 'the gateway config (default: ~/.config/lockstep/config.json)')
    .option('--ssh', 'keep `--listen unix://` and `app-server proxy` in a control home of our own')
    .option('--signed-out', 'let the client go on without an OpenAI login')
    .argument('[arguments...]', "Codex's own arguments, after --")
    .addHelpText('after', '\nExample:\n  gateway codex-shim --codex /usr/local/bin/codex -- app-server')
    .action((args: string[], options: Omit<ShimOptions, 'args'>) => runShim({ ...options, args }));
}
