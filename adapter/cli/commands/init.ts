import { Argument, type Command, Option } from 'commander';
import { UserError } from '../../base/errors.js';
import { type Preset, type PresetName, PRESETS } from '../../install/init/presets.js';
import type { InitOptions } from '../../install/init/questions.js';
import { typedCommand } from '../../install/target.js';
import { APIS } from '../../providers/provider-types.js';
import { targetOf, type TargetOptions, withTargetOptions } from './target-options.js';

const EXAMPLES = `
Examples:
  gateway init
  gateway init anthropic --key-stdin < key.txt
  gateway init custom --url http://127.0.0.1:8080/v1 --model local/coder=qwen3-coder`;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function initCommand(program: Command): void {
  withTargetOptions(program.command('init'))
    .description('add a provider to the config, asking for whatever the flags leave open')
    .addArgument(new Argument('[preset]', 'the kind of provider').choices(Object.keys(PRESETS)))
    .option('--id <id>', "the provider's name in the config, and the start of its aliases")
    .option('--url <url>', "the provider's base URL")
    .addOption(new Option('--type <type>', 'its API').choices(APIS.map(({ type }) => type)))
    .addOption(
      new Option('--key-stdin', 'read the key from stdin into a private file').conflicts(['keyFile', 'keyEnv']),
    )
    .addOption(new Option('--key-file <file>', 'use the key in this file').conflicts('keyEnv'))
    .option('--key-env <name>', 'use the key in this environment variable')
    .option('--model <[alias=]name>', 'a model to add; may be repeated (default: ask the provider)', collect)
    .addOption(new Option('--list', "print the provider's models and change nothing").conflicts('offline'))
    .option('--offline', 'do not contact the provider')
    .option('--force', 'replace a provider that has the same id, and its models')
    .addHelpText('after', EXAMPLES)
    .action(init);
}

async function init(name: PresetName | undefined, options: InitOptions & TargetOptions): Promise<void> {
  if (options.offline && !options.model) throw new UserError('With --offline, name each model with --model.');
  const questions = process.stdin.isTTY
    ? (await import('../../install/init/prompts.js')).prompts
    : (await import('../../install/init/questions.js')).unattended;
  const target = targetOf(options);
  const preset: Preset = PRESETS[name ?? (options.url ? 'custom' : await questions.preset())];
  const { addProvider } = await import('../../install/init/add-provider.js');
  console.log((await addProvider(preset, options, questions, target)).join('\n'));
  if (options.list) return;
  if (preset.note) console.error(preset.note);
  const [terminal, app] = ['codex', 'desktop register'].map((command) => typedCommand(command, target.config));
  console.error(`Next: \`${terminal}\` for the terminal, or \`${app}\` for the app.`);
}
