// Some servers drop what does not fit and answer all the same. Only their count of input tokens gives that away.
import { countImages, leadingInstructions, leastTokens, leastTokensOf } from '../../../responses/history/content.js';
import { seal, unseal } from '../../../responses/history/seal.js';
import type { Exchange } from '../exchange.js';
import { overflowFailure, providerFailure } from '../provider-failure.js';

/** No model runs with a window this small. A lower count is a placeholder, or only the part that was not cached. */
const SMALLEST_WINDOW = 1000;
/** With fewer bytes a token, a count is not worth the time that a closer look takes. */
const USUAL_BYTES_A_TOKEN = 5;

/** Fails an answer whose prompt was counted as far fewer tokens than it has. */
export function requireWholePrompt(exchange: Exchange, tokens: number): void {
  if (tokens < SMALLEST_WINDOW) return;
  const sent = tooFewInAll(exchange, tokens) ?? tooFewSinceLast(exchange, tokens);
  const { provider, model, passages, request, writer, issuer, caller } = exchange;
  // A prompt that fills the window to the last token leaves no room for an answer, unless the server has made some.
  if (sent === undefined && tokens === model.contextWindow) throw overflowFailure(provider);
  if (sent === undefined) return;

  const fixed = leastTokensOf(passages.whole(leadingInstructions(request.input))) + toolTokens(exchange);
  // The note stays in the history, so that the next turn compacts first, in whichever process it runs.
  if (caller.purpose === 'turn' && fixed < 0.8 * tokens) {
    writer.closeItem();
    writer.endReasoning({ encrypted_content: seal(`${issuer}-cut`, String(tokens)) });
  }
  throw providerFailure(
    provider,
    `cut the prompt: it read ${tokens.toLocaleString('en')} tokens of about ${sent.toLocaleString('en')} or more, so the ` +
      'answer cannot be trusted. Start the server with a larger context, and give the model that "contextWindow". ' +
      'For Ollama, use the type "ollama", which sets it.',
    'cut',
  );
}

/** Fails a request as too large if its history has the note that this server has cut it before. */
export function refuseCutHistory({ request, provider }: Pick<Exchange, 'request' | 'provider'>, issuer: string): void {
  const start = seal(`${issuer}-cut`, '');
  const note = request.input.findLast((item) => item.type === 'reasoning' && item.encrypted_content?.startsWith(start));
  if (note?.type !== 'reasoning') return;
  const window = Number(unseal(`${issuer}-cut`, note.encrypted_content));
  const failure = providerFailure(provider, `cuts this chat's prompt at about ${window} tokens.`, 'overflow');
  throw Object.assign(failure, { window });
}

function tooFewInAll(exchange: Exchange, tokens: number): number | undefined {
  const { request, passages } = exchange;
  // A window is nearly always a power of two, and a prompt nearly never.
  const isRound = [0, 1].some((spare) => Number.isInteger(Math.log2(tokens + spare)));
  if (!isRound && tokens * USUAL_BYTES_A_TOKEN > passages.size) return undefined;
  const history = leastTokensOf(passages.whole(request.input)) + leastTokens(request.instructions ?? '');
  const tools = toolTokens(exchange);
  // Templates write tools in forms of their own, some far shorter than JSON.
  return tokens < (isRound ? history + tools : 0.7 * history + 0.3 * tools) ? history + tools : undefined;
}

/** Ollama drops the oldest messages one by one, so its count stands still while the history grows. */
function tooFewSinceLast(exchange: Exchange, tokens: number): number | undefined {
  const { request, passages, memory, caller, quirks } = exchange;
  const { input } = request;
  const bytes = passages.size;
  if (caller.purpose !== 'turn' || tokens > bytes) return undefined;
  const mends = [...quirks].map(([{ name }, limit]) => `${name} ${limit}`);
  const setting = [caller.window, exchange.tools().functions.length, ...mends].join();
  const last = memory.counted;
  const added = input.slice(last?.items);
  // Most templates drop earlier reasoning after a user's message, as which a note or a tool's image is sent too.
  const mayShrink = (): boolean =>
    input.some(({ type }) => type === 'reasoning') &&
    (countImages(added) > 0 || added.some((item) => 'role' in item && item.role !== 'assistant'));
  const hasGrown = last && (tokens - last.tokens) * 2 * USUAL_BYTES_A_TOKEN >= bytes - last.bytes;
  if (last?.setting !== setting || bytes < last.bytes || hasGrown || mayShrink()) {
    memory.counted = { setting, items: input.length, bytes, tokens };
    return undefined;
  }
  const since = leastTokensOf(passages.whole(added));
  // A router's providers count one prompt a little differently.
  return tokens < 0.9 * last.tokens + 0.7 * since ? last.tokens + since : undefined;
}

function toolTokens({ tools }: Exchange): number {
  return leastTokens(JSON.stringify(tools().functions));
}
