import t from 'tap';
import { readRefusal } from './read-refusal.js';

const read = (status, error, headers = {}) =>
  readRefusal({
    status,
    headers,
    body: JSON.stringify({ error: typeof error === 'string' ? { message: error } : error }),
  });

t.test('the status and the code decide, and the words only where those leave it open', async (t) => {
  for (const [kind, status, error] of [
    ['overflow', 413, 'Nein.'],
    ['overflow', 400, { code: 'string_above_max_length', message: 'No.' }],
    ['overflow', 400, 'Please reduce the length of the messages or completion.'],
    ['overflow', 422, 'Too many tokens in this request.'],
    ['overflow', 500, 'Context size has been exceeded.'],
    ['overflow', undefined, { type: 'exceed_context_size_error' }],
    ['busy', 503, 'The prompt is too long in the queue.'],
    ['busy', 503, 'image service temporarily unavailable'],
    ['busy', 500, 'context deadline exceeded'],
    ['busy', 520, ''],
    ['busy', undefined, { type: 'overloaded_error' }],
    ['loading', 503, { type: 'unavailable_error', message: 'Loading model' }],
    ['limit', 429, 'Too many tokens, please wait.'],
    ['limit', undefined, { code: 'slow_down' }],
    ['broken', undefined, { type: 'api_error' }],
    ['request', 400, 'messages.0.content.1.image: image exceeds 5 MB maximum'],
    ['request', 400, 'max_tokens: 64000 > 32000, which is the maximum allowed number of output tokens'],
    ['request', 500, 'image input is not supported - hint: you may need to provide the mmproj'],
    ['request', 404, 'No endpoints found that support image input'],
    ['overflow', 400, { code: 'invalid_prompt', message: "This endpoint's maximum context length is 14000 tokens." }],
    ['overflow', 502, 'Your input exceeds the context window of this model.'],
    ['overflow', 429, 'Request too large on tokens per min (TPM): Limit 30000, Requested 45000.'],
    ['limit', 429, 'Rate limit reached on tokens per min (TPM): Limit 30000, Used 29000, Requested 4500.'],
    ['limit', undefined, { code: 'server_error', message: 'Too many tokens, please wait before trying again.' }],
    ['busy', 500, 'Upstream request failed: Max retries exceeded'],
    ['busy', 500, 'The moderation service is temporarily unavailable.'],
    ['busy', 502, '<img loading="lazy">'],
    ['busy', 503, 'Error loading model: file not found'],
    ['broken', 200, '<html>'],
    ['denied', 403, 'Forbidden'],
    ['lasting', 402, 'Insufficient Balance'],
    ['lasting', 400, 'Your credit balance is too low to access the Anthropic API.'],
    ['lasting', 429, { code: 'insufficient_quota' }],
    ['lasting', 400, { code: 'content_filter', message: 'The prompt exceeded our policy.' }],
    ['lasting', undefined, { code: 'invalid_prompt', message: 'Provider "far" answered 503: overloaded' }],
  ]) {
    t.equal(read(status, error).kind, kind, `${status} ${JSON.stringify(error)}`);
  }
});

t.test('a refusal of the request is tried again only where Codex alone would try again', async (t) => {
  t.equal(read(400, 'No.').otherwise, undefined);
  t.equal(read(undefined, { code: 'invalid_prompt', message: 'No.' }).otherwise, undefined);
  t.equal(read(undefined, { code: 'invalid_request_error', message: 'No.' }).otherwise, 'broken');
  t.equal(read(422, 'No.').otherwise, 'denied');
});

t.test('an echo of the request is no part of the complaint', async (t) => {
  const request = { model: 'm', stream_options: {}, messages: [{ role: 'user', content: 'The prompt is too long.' }] };
  for (const error of [
    { message: 'Bad.', input: request },
    `Bad. ${JSON.stringify(request)}`,
    `Bad. ${JSON.stringify(request).replaceAll('"', "'")}`,
  ]) {
    t.match(read(400, error), { kind: 'request', complaint: /^Bad\.[\s{]*$/ });
  }
  t.match(
    read(400, "[{'loc': ('body', 'stream_options'), 'input': {'include_usage': True}}]").complaint,
    'stream_options',
  );
});

t.test('the wait is read from wherever a provider states it', async (t) => {
  for (const [waitMs, error, headers] of [
    [30_000, 'Try again in 1s', { 'retry-after': '30' }],
    [250, '', { 'retry-after-ms': '250', 'retry-after': '1' }],
    [5448, 'Please try again in 5.448s. Visit the docs.'],
    [65_400, 'Please try again in 1m5.4s'],
    [200, 'Please try again in 200ms.'],
    [20_000, 'Please retry after 20 seconds.'],
    [7_200_000, 'Try again in 2 hours'],
    [37_000, { details: [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '37s' }] }],
    [undefined, 'Try again in a while.'],
  ]) {
    t.equal(read(429, error, headers).waitMs, waitMs, JSON.stringify(error));
  }
});
