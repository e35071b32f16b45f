import { JsonStore } from '../../base/json-store.js';
import { configFlag, executorArguments, parseArguments } from '../../engines/codex-arguments.js';
import { type Exit, runUnchanged } from '../../engines/engine-command.js';
import { startEmbeddedGateway } from '../../host/embedded-gateway.js';
import { executorCommand } from '../../host/executor-command.js';
import type { Host } from '../../host/host.js';
import { startingEffort } from '../../models/starting-effort.js';
import type { GatewayChoice } from './place-command.js';

/** These choose another provider, and win over our `-c`. As in a chat, the alias decides. */
const PROVIDER_OPTIONS = new Set(['--oss', '--local-provider']);

/** Runs a plain `codex exec` or `codex review` with an executor's settings, against a gateway in this process. */
export async function execOnAlias(
  args: string[],
  { model, efforts, isReview }: GatewayChoice,
  host: Host,
): Promise<Exit> {
  const catalog = await host.catalog(await host.config());
  const row = catalog.rows.find(({ slug }) => slug === model);
  const effort = efforts.stated ?? startingEffort(row, efforts.saved, efforts.configured);
  // Left to itself, a resume or a fork would take the model in config.toml.
  const settings = { model, model_reasoning_effort: effort, review_model: isReview ? model : undefined };
  const choice = Object.entries(settings).flatMap(([key, value]) => (value == null ? [] : configFlag(key, value)));
  const kept = parseArguments(args).flatMap(({ name, words }) => (PROVIDER_OPTIONS.has(name) ? [] : words));

  const gateway = await startEmbeddedGateway(host);
  try {
    return await runUnchanged(executorCommand(catalog, gateway, executorArguments(kept, choice)));
  } finally {
    await gateway.close();
    await JsonStore.settled();
  }
}
