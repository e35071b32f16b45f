import { once } from 'node:events';
import { createServer } from 'node:http';
import { configSchema } from '../../config/config-schema.js';

/** A native row that every supported engine loads. */
export const nativeRow = (slug, fields = {}) => ({
  slug,
  display_name: slug,
  visibility: 'list',
  supported_in_api: true,
  priority: 1,
  supported_reasoning_levels: levels('low', 'medium', 'high'),
  support_verbosity: true,
  shell_type: 'unified_exec',
  truncation_policy: { mode: 'tokens', limit: 7000 },
  experimental_supported_tools: [],
  context_window: 272_000,
  model_messages: { instructions_template: `You are ${slug}.` },
  ...fields,
});

export const levels = (...efforts) => efforts.map((effort) => ({ effort, description: `Native ${effort}` }));

export const configOf = (providers, settings = {}) => configSchema.parse({ providers, ...settings });

export const plainProvider = (models, settings = {}) => ({
  id: 'gw',
  type: 'responses',
  baseUrl: 'http://127.0.0.1:1/v1',
  models,
  ...settings,
});

/** An `auth.json` whose unsigned token expires `seconds` from now. */
export function loginFile(seconds) {
  const token = accessToken(seconds);
  const tokens = { id_token: token, access_token: token, refresh_token: 'refresh-1', account_id: 'work' };
  return JSON.stringify({ auth_mode: 'chatgpt', tokens, last_refresh: new Date().toISOString() });
}

export function accessToken(seconds) {
  const claims = {
    exp: Math.floor(Date.now() / 1000) + seconds,
    'https://api.openai.com/auth': { chatgpt_plan_type: 'pro', chatgpt_account_id: 'work', chatgpt_user_id: 'work' },
  };
  return [{ alg: 'none' }, claims, 'unsigned']
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
}

/** Gives the origin of a loopback server that lasts as long as the test. */
export async function serve(t, listener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
