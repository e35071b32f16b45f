import type { Command } from 'commander';
import { configFileAt } from '../../config/default-paths.js';
import { type Client, findEngine } from '../../install/find-engine.js';
import { printFindings } from '../../install/finding.js';
import type { Registration } from '../../install/registration.js';
import { loadConfig } from '../../models/load-config.js';
import { type TargetOptions, withTargetOptions } from './target-options.js';

export function desktopCommand(program: Command): void {
  defineRegistration(
    program.command('desktop').description('have the Codex app on this machine start the adapter'),
    async () => (await import('../../install/desktop/desktop-registration.js')).desktopRegistration,
    'app',
  );
}

export function sshCommand(program: Command): void {
  defineRegistration(
    program.command('ssh').description('have the Codex app start the adapter when it connects to this machine by SSH'),
    async () => (await import('../../install/ssh/ssh-registration.js')).sshRegistration,
    'terminal',
  );
}

function defineRegistration(parent: Command, load: () => Promise<Registration>, prefer: Client): void {
  const example = (words: string): string => `\nExample:\n  gateway ${parent.name()} ${words}`;
  const subcommand = (name: string, description: string): Command =>
    withTargetOptions(parent.command(name)).description(description).addHelpText('after', example(name));
  parent.addHelpText('after', example('register --codex /usr/local/bin/codex'));

  subcommand('register', 'install the wrapper that the app runs').action(async (options: TargetOptions) => {
    const [config, engine] = [configFileAt(options.config), findEngine(options.codex, prefer)];
    await loadConfig(config);
    console.log(await (await load()).register({ config, engine, chosen: options.codex !== undefined }));
  });
  subcommand('status', 'check the registration')
    .option('--json', 'print the findings as JSON')
    .action(async (options: { json?: boolean }) => printFindings(await (await load()).status(), options));
  subcommand('unregister', 'remove the wrapper').action(async () => console.log(await (await load()).unregister()));
}
