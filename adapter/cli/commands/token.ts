import type { Command } from 'commander';
import { defaultConfigFile } from '../../config/default-paths.js';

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
