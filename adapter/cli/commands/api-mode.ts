import type { Command } from 'commander';
import { printFindings } from '../../install/finding.js';
import { targetOf, type TargetOptions, withTargetOptions } from './target-options.js';

export function apiModeCommand(program: Command): void {
  const parent = program
    .command('api-mode')
    .description("make `gateway serve` a plain provider of Codex's own engine, with no adapter in between")
    .addHelpText('after', '\nExample:\n  gateway api-mode on && gateway serve');
  const subcommand = (name: string, description: string): Command =>
    withTargetOptions(parent.command(name))
      .description(description)
      .addHelpText('after', `\nExample:\n  gateway api-mode ${name}`);

  subcommand('on', "point Codex's config at the gateway, or bring its models up to date")
    .option('--model <alias>', 'the default model (default: the first alias)')
    .action(async (options: TargetOptions & { model?: string }) => {
      const { turnOn } = await import('../../install/api-mode/switch-api-mode.js');
      console.log(await turnOn(targetOf(options, 'app'), options.model));
    });
  subcommand('off', "give Codex's config its own settings back").action(async (options: TargetOptions) => {
    const { turnOff } = await import('../../install/api-mode/switch-api-mode.js');
    console.log(await turnOff(targetOf(options, 'app')));
  });
  subcommand('status', 'check API mode')
    .option('--json', 'print the findings as JSON')
    .action(async (options: TargetOptions & { json?: boolean }) => {
      const { apiModeStatus } = await import('../../install/api-mode/api-mode-status.js');
      printFindings(await apiModeStatus(targetOf(options, 'app')), options);
    });
}
