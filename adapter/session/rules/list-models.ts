import type { Model, ModelListParams, ModelListResponse } from '#protocol/v2';
import { errorMessage } from '../../base/errors.js';
import { PROVIDER_ID } from '../../host/executor-command.js';
import { arrangePicker, overflowWarning, pickerPage } from '../../models/picker.js';
import { invalidRequest } from '../../wire/rpc-error.js';
import { nativeSettings } from '../core/look-up.js';
import type { Handler, Session } from '../core/session.js';

export const listModels: Handler<ModelListParams> = async (request, session) => {
  const { host, native } = session;
  const { params } = request;
  request.release();
  if (!isWellFormed(params) || (await namesThirdProvider(params, session))) return session.relay(request, native);

  const [nativeModels, offer] = await Promise.all([allNativeModels(params, session), host.offer()]);
  if (!offer) return session.relay(request, native);
  const picker = arrangePicker(nativeModels, offer.catalog.entries, offer.config);
  const overflow = overflowWarning(picker, offer.catalog.entries);
  if (overflow) host.notices.add(overflow);
  try {
    session.answer(request, pickerPage(picker, params));
  } catch (error) {
    throw invalidRequest(errorMessage(error));
  }
};

/** The engine has its own words for a request that is not. */
function isWellFormed({ cursor, limit, includeHidden }: ModelListParams): boolean {
  const isCount = Number.isInteger(limit ?? 0) && (limit ?? 0) >= 0;
  return isCount && typeof (cursor ?? '') === 'string' && typeof (includeHidden ?? false) === 'boolean';
}

async function namesThirdProvider({ modelProvider }: ModelListParams, session: Session): Promise<boolean> {
  if (modelProvider == null || modelProvider === PROVIDER_ID) return false;
  return modelProvider !== ((await nativeSettings(null, session))?.config.model_provider ?? 'openai');
}

async function allNativeModels(params: ModelListParams, { native }: Session): Promise<Model[]> {
  const modelProvider = params.modelProvider === PROVIDER_ID ? null : params.modelProvider;
  const models: Model[] = [];
  let cursor: string | null = null;
  do {
    const query: ModelListParams = { ...params, modelProvider, cursor, limit: null, includeHidden: true };
    const page: ModelListResponse = await native.call('model/list', query);
    models.push(...page.data);
    cursor = page.nextCursor;
  } while (cursor);
  return models;
}
