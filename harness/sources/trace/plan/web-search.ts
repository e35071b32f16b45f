import { http, HttpResponse } from 'msw';
import { digText, type Json, type JsonObject } from '../../../base/json.js';
import type { ToolCall } from './steps.js';

export const SEARCH_NOTE = 'The web search is replaced by one that finds nothing.';

/** Some models search within their reply. The others call a tool, for which the engine asks OpenAI. */
export const isHostedSearch = (item: Json | undefined): boolean =>
  digText(item, 'type') === 'webSearch' && digText(item, 'id')?.startsWith('ws_') === true;

/** The engine only shows such an item, and keeps it in the history. */
export const hostedSearch = (line: number): JsonObject => ({
  type: 'web_search_call',
  id: `ws_line${line}`,
  status: 'completed',
  action: { type: 'search', query: 'Replayed.' },
});

export const SEARCH_CALL: ToolCall = {
  name: 'run',
  namespace: 'web',
  inScripts: 'tools.web__run',
  input: { search_query: [{ q: 'Replayed.' }] },
  note: SEARCH_NOTE,
};

export const searchHandler = http.post('*/native/v1/alpha/search', () => HttpResponse.json({ output: 'No results.' }));
