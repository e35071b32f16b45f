import type { Command } from 'commander';
import { printFindings } from '../../install/finding.js';
import { targetOf, type TargetOptions, withTargetOptions } from './target-options.js';

export function doctorCommand(program: Command): void {
  withTargetOptions(program.command('doctor'))
    .description('check the engine, config, keys, providers and registrations, and say how to fix what is wrong')
    .option('--offline', 'do not check that the providers answer')
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', '\nExample:\n  gateway doctor')
    .action(async (options: TargetOptions & { offline?: boolean; json?: boolean }) => {
      const { diagnose } = await import('../../install/doctor/diagnose.js');
      printFindings(await diagnose(targetOf(options), targetOf(options, 'app'), options), options);
    });
}

export function modelsCommand(program: Command): void {
  withTargetOptions(program.command('models'))
    .description('show the model picker as a client gets it')
    .option('--all', 'include hidden models')
    .option('--json', 'print the entries of model/list')
    .addHelpText('after', '\nExample:\n  gateway models')
    .action(async (options: TargetOptions & { all?: boolean; json?: boolean }) => {
      const { printPicker } = await import('../../install/picker.js');
      await printPicker(targetOf(options), options);
    });
}
