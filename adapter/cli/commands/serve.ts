import type { Command } from 'commander';
import { defaultConfigFile } from '../../config/default-paths.js';
import { targetOf, type TargetOptions, withTargetOptions } from './target-options.js';

export function serveCommand(program: Command): void {
  withTargetOptions(program.command('serve'))
    .description("serve the gateway on the config's port until stopped, and print its URL")
    .addHelpText('after', '\nExample:\n  gateway serve')
    .action(async (options: TargetOptions) =>
      (await import('../../listener/serve-gateway.js')).serveGateway(targetOf(options)),
    );
}

export function tokenCommand(program: Command): void {
  program
    .command('token')
    .description('print the bearer token that `gateway serve` asks for')
    .option('--config <file>', 'the gateway config (default: ~/.config/lockstep/config.json)')
    .addHelpText(
      'after',
      '\nExample:\n  curl -H "Authorization: Bearer $(gateway token)" http://127.0.0.1:3457/v1/models',
    )
    .action(async ({ config = defaultConfigFile() }: { config?: string }) => {
      const { loadConfig } = await import('../../models/load-config.js');
      const { serviceToken } = await import('../../gateway/service-token.js');
      console.log(await serviceToken((await loadConfig(config)).stateDirectory));
    });
}
