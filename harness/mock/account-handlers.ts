import { http, HttpResponse, type RequestHandler } from 'msw';
import type { Row } from '../engines/native-rows.js';
import { NATIVE_LOGIN } from './config/fake-login.js';

/** A cache for the process: catalogs are a megabyte of JSON, and every engine start asks for one. */
const serialised = new WeakMap<Row[], Uint8Array>();

/** What the engine asks of OpenAI besides inference, when signed in with ChatGPT. */
export function accountHandlers(rows: (account: string | null) => Row[]): RequestHandler[] {
  return [
    // 426 is the one answer after which the engine falls back from WebSocket to HTTP at once and in silence.
    http.get('*/v1/responses', () => new HttpResponse(null, { status: 426 })),
    http.get('*/v1/models', ({ request }) => catalog(rows(request.headers.get('chatgpt-account-id')))),
    http.get('*/backend-api/wham/accounts/check', ({ request }) =>
      HttpResponse.json({
        accounts: [
          {
            id: request.headers.get('chatgpt-account-id') ?? NATIVE_LOGIN.account,
            workspace_backend_origin: `https://${new URL(request.url).host}`,
            account_routing_override: 'NO_CONSTRAINT',
          },
        ],
      }),
    ),
    http.get('*/backend-api/wham/usage', () =>
      HttpResponse.json({
        plan_type: 'pro',
        rate_limit: {
          allowed: true,
          limit_reached: false,
          primary_window: {
            used_percent: 12,
            limit_window_seconds: 18_000,
            reset_after_seconds: 600,
            // The engine reads this as a 32-bit integer.
            reset_at: 2 ** 31 - 1,
          },
        },
      }),
    ),
    http.get('*/backend-api/wham/*', () => new HttpResponse(null, { status: 404 })),
  ];
}

function catalog(rows: Row[]): Response {
  const body = serialised.get(rows) ?? Buffer.from(JSON.stringify({ models: rows }));
  serialised.set(rows, body);
  return new HttpResponse(body, { headers: { 'content-type': 'application/json' } });
}
