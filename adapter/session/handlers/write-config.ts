import type { ConfigBatchWriteParams, ConfigValueWriteParams } from '#protocol/v2';
import { isAlias } from '../../host/model-kind.js';
import { processSettings } from '../../host/process-settings.js';
import type { ClientRequest, Reply } from '../../wire/messages.js';
import { defaultInForce, nativeSettings } from '../defaults/default-in-force.js';
import { type AliasChoice, modelsIn, splitEdits } from '../defaults/split-edits.js';
import type { Handler } from '../routes.js';
import type { Session } from '../session.js';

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
  if (reply.ok && batch.reloadUserConfig) await processSettings(host).reloadConfig();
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
