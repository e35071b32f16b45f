import type { Provider } from '../../config/provider-schema.js';
import { omitFields, type Row } from '../rows/row.js';
import { rowsIn } from '../rows/rows-in.js';
import { getModels } from './get-models.js';

const TIMEOUT_MS = 30_000;

export interface ListingRequest {
  headers: Record<string, string | undefined>;
  /** The engine's version. OpenAI lists only the models that it can run. */
  clientVersion?: string | undefined;
}

/** A provider's `GET /models`, without the instructions, which a provider never supplies. */
export async function fetchListing({ baseUrl }: Provider, { headers, clientVersion }: ListingRequest): Promise<Row[]> {
  const query: Record<string, string> = clientVersion ? { client_version: clientVersion } : {};
  const { status, answer } = await getModels(baseUrl, { headers, query, timeoutMs: TIMEOUT_MS });
  const rows = rowsIn(answer);
  if (status !== 200) throw new Error(`it answered ${status}`);
  if (rows.length === 0) throw new Error('its answer lists no Codex models');
  return rows.map((row) => omitFields(row, ['base_instructions', 'model_messages']));
}
