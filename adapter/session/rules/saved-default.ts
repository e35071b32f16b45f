import type {
  ConfigBatchWriteParams,
  ConfigEdit,
  ConfigReadParams,
  ConfigReadResponse,
  ConfigValueWriteParams,
} from '#protocol/v2';
import type { Host } from '../../host/host.js';
import { isAlias } from '../../host/model-kind.js';
import type { SavedDefault } from '../../host/state.js';
import type { ClientRequest, Reply } from '../../wire/messages.js';
import { refusal } from '../../wire/rpc-error.js';
import { nativeSettings } from '../core/look-up.js';
import type { Handler, Session } from '../core/session.js';

// An alias that the user makes their default is kept in our state, and shown to the client as if config.toml had it.

/** The layers of the engine's config that yield to the user's own choice. */
const BELOW_THE_USER = new Set(['packagedDefaults', 'mdm', 'system', 'enterpriseManaged', 'user']);

const [MODEL, EFFORT] = ['model', 'model_reasoning_effort'];
const MODEL_KEY = /(^|[._])model"?$/;

type AliasChoice = Pick<SavedDefault, 'model' | 'effort'>;

interface SplitEdits {
  /** For `config.toml`. */
  kept: ConfigEdit[];
  /** Null when a native default takes over. Absent when the default is left alone. */
  choice?: AliasChoice | null;
}

export const showConfig: Handler<ConfigReadParams> = async (request, session) => {
  const { host, native } = session;
  const [reply, offer] = await Promise.all([native.exchange<ConfigReadResponse>(request), host.offer()]);
  if (reply.ok) {
    // Without a catalog file, the desktop app hides every model that is not on a list of its own.
    if (offer) reply.patch({ model_catalog_json: offer.catalog.file }, 'config');
    const saved = await defaultInForce(reply.result(), host);
    if (saved)
      reply.patch({ model: saved.model, ...(saved.effort && { model_reasoning_effort: saved.effort }) }, 'config');
  }
  session.toClient(reply.bytes);
};

/** The saved alias, unless `config.toml` has a newer choice, a project or a flag overrides it, or it is not on offer. */
export async function defaultInForce(
  settings: ConfigReadResponse | undefined,
  host: Host,
): Promise<SavedDefault | undefined> {
  await host.usableConfig();
  const saved = host.state.defaults.read().find(({ codexHome }) => codexHome === host.codexHome);
  if (!saved || !settings || settings.config.model !== saved.replaces) return undefined;
  if (!BELOW_THE_USER.has(settings.origins.model?.name.type ?? 'user')) return undefined;
  if ((await host.offer())?.catalog.entries.some(({ id }) => id === saved.model)) return saved;

  // A refusal here would keep a client that opens a chat as it launches from launching at all.
  host.notices.add(`Your default model, ${saved.model}, is unavailable. New chats start on the native default.`);
  return undefined;
}

export const writeConfig: Handler<ConfigBatchWriteParams> = (request, session) =>
  write(request, request.params, session);

export const writeConfigValue: Handler<ConfigValueWriteParams> = (request, session) => {
  const { keyPath, value, mergeStrategy, ...target } = request.params;
  return write(request, { ...target, edits: [{ keyPath, value, mergeStrategy }] }, session);
};

/** Keeps an alias out of `config.toml`, where it would break Codex once Lockstep is removed. */
async function write(request: ClientRequest, batch: ConfigBatchWriteParams, session: Session): Promise<void> {
  const { host, native } = session;
  if (!Array.isArray(batch.edits) || !batch.edits.every(Boolean)) return session.relay(request, native);

  const aliases = new Set<string>();
  for (const model of modelsIn(batch.edits)) if (await isAlias(model, host)) aliases.add(model);
  const saved = await defaultInForce(await nativeSettings(null, session), host);
  const { kept, choice } = splitEdits(batch.edits, aliases, saved);

  // Neither lets later requests by: a chat that starts right after this one has to wait for the new default.
  const reply = await (choice
    ? native.ask('config/batchWrite', { ...batch, edits: kept })
    : new Promise<Reply>((resolve) => native.send(request.id, request.bytes, resolve)));
  if (reply.ok && choice !== undefined) await saveDefault(choice, session);
  request.release();
  if (reply.ok && batch.reloadUserConfig) await host.processSettings.reloadConfig();
  if (choice) session.answer(request, reply.result());
  else session.toClient(reply.bytes);
}

async function saveDefault(choice: AliasChoice | null, session: Session): Promise<void> {
  const { codexHome, state } = session.host;
  if (!choice && !state.defaults.read().some((saved) => saved.codexHome === codexHome)) return;
  // It may never have been listed. Once it has left the config, it must still not pass for a native model.
  if (choice) await state.rememberServed([choice.model]);
  const replaces = (await nativeSettings(null, session))?.config.model ?? null;
  const entries = choice ? [{ codexHome, ...choice, replaces }] : [];
  const saving = state.save(state.defaults, (all) => [
    ...all.filter((saved) => saved.codexHome !== codexHome),
    ...entries,
  ]);
  // A native default is in config.toml by now, whatever becomes of our note.
  await (choice ? saving : saving.catch(state.tell));
}

/** Parts the edits that belong in `config.toml` from those that choose an alias, or its effort, as the default. */
function splitEdits(edits: ConfigEdit[], aliases: ReadonlySet<unknown>, saved?: AliasChoice): SplitEdits {
  const choice = chosenAlias(edits, aliases, saved);
  const kept = choice ? edits.filter(({ keyPath }) => keyPath !== MODEL && keyPath !== EFFORT) : edits;
  const stray = modelsIn(kept).find((model) => aliases.has(model));
  if (stray === undefined) return { kept, choice };
  throw refusal(
    'modelUnavailable',
    `${stray} cannot be saved in config.toml, where Codex would ask OpenAI for it. Only "model" can be an alias.`,
  );
}

/** Every model that these edits name, under keys such as `model` and `review_model`, at any depth. */
function modelsIn(edits: readonly ConfigEdit[]): string[] {
  return edits.flatMap(({ keyPath, value }) => modelsUnder(keyPath, value));
}

function chosenAlias(edits: ConfigEdit[], aliases: ReadonlySet<unknown>, saved?: AliasChoice): SplitEdits['choice'] {
  const [model, effort] = [MODEL, EFFORT].map((key) => edits.findLast(({ keyPath }) => keyPath === key));
  if (model && !aliases.has(model.value)) return null;
  const name = model ? (model.value as string) : effort && saved?.model;
  const level = effort ? effort.value : saved?.effort;
  return name === undefined ? undefined : { model: name, effort: typeof level === 'string' ? level : null };
}

function modelsUnder(key: string, value: unknown): string[] {
  if (typeof value === 'string') return MODEL_KEY.test(key) ? [value] : [];
  return Object.entries(value ?? {}).flatMap(([name, inner]) => modelsUnder(name, inner));
}
