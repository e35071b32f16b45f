// Sorts a provider's refusal by its status and codes. Words decide only what those leave open.
import type { IncomingHttpHeaders } from 'node:http';
import { isObject, tryParse } from '../../base/json.js';
import type { Failure, FailureKind } from '../../responses/failure.js';

export interface Refusal {
  /** Undefined for an error inside a stream that gives no status of its own. */
  status: number | undefined;
  headers: IncomingHttpHeaders;
  body: string;
}

type Reading = Pick<Failure, 'kind' | 'otherwise' | 'complaint' | 'waitMs'>;

/** Validators quote what they were sent under other keys, such as `input`. */
const COMPLAINT_KEYS = new Set('error errors message msg detail param loc code type status metadata raw'.split(' '));
const ECHO = /\\?["'](messages|input|model|role)\\?["']\s*:[^]*/;

const SPENT = /usage_limit_reached|usage_not_included|insufficient_quota|billing_(error|hard)|credit balance/i;
/** Also the last word of another Lockstep, which has tried all that there is. */
const DECLINED = /content_(filter|policy)|_policy\b|policy_violation|usage polic|\bflagged\b|Provider "[\w.-]+" /i;
const LIMITED = /rate.?limit|slow_down|too.many.requests|resource.exhausted|throttl|please wait/i;
const BUSY = /overloaded|unavailable|capacity/i;
const LOADING = /(?<!\b(error|failed) )\bloading\b(?!=)|model_not_ready|warming up/i;
const INVALID = /invalid_(request|argument|value|prompt)|bad.?request|validation|unsupported/i;
/** llama.cpp answers 500 when a chat template or a model cannot take the request. */
const REFUSED_BY_TEMPLATE = /jinja|raise_exception|not supported|conversion failed/i;

export const ABOUT_THE_PROMPT = /context|prompt|input|messages|model_len/i;

/** These mean an overflow under any status. A router passes on what the server behind it said as a 502. */
const PLAIN_OVERFLOW = [
  /context_(length|window)_exceeded|exceed_context|(request|prompt|input)_too_(large|long)|above_max_length/i,
  /(exceed|maximum|reached|fit in|than|loaded with)[^.]{0,40}context[ _](length|window|size)|context (length|window|size)[^.]{0,20}exceed/i,
  /(prompt|input) (is )?too long|input token count.{0,40}exceeds|maximum (prompt|model|allowed input) length/i,
];

/** These do only in a refusal of the request. */
const LIKELY_OVERFLOW = [
  /\b(context|prompt|input|request|payload|entity|messages?|tokens?)\b[^.]{0,80}(exceed|overflow|too (long|large|big)|(longer|greater|larger) than)/i,
  /\b(exceed\w*|too many|reached|out of|reduce|maximum)\b[^.]{0,40}\b(context|tokens?|(prompt|input|model) length)\b/i,
  /range of input length|length of the messages|token_limit/i,
];

export function readRefusal({ status, headers, body }: Refusal): Reading {
  const complaint = complaintIn(tryParse(body) ?? body, 0).join(' ');
  const kind = kindOf(status, complaint);
  // Codex alone tries again after any refusal but a 400, or `invalid_prompt` in a stream.
  const isFinal = status === undefined ? /\binvalid_prompt\b/.test(complaint) : status === 400;
  const fault = status === undefined ? 'broken' : status === 500 ? 'busy' : 'denied';
  const otherwise = kind === 'request' && !isFinal ? fault : undefined;
  return { kind, otherwise, complaint, waitMs: statedWaitMs(headers, kind === 'limit' ? body : '') };
}

function kindOf(status: number | undefined, complaint: string): FailureKind {
  const isServersFault = status !== undefined && status >= 500;
  if (status === 402 || (!isServersFault && SPENT.test(complaint))) return 'lasting';
  if (status === 429) return neverFits(complaint) ? 'overflow' : 'limit';
  if (status === 413) return 'overflow';
  if (status !== undefined && status < 400) return status === 200 ? 'broken' : 'lasting';
  if (!isServersFault && DECLINED.test(complaint)) return 'lasting';
  if (status !== 503 && PLAIN_OVERFLOW.some((wording) => wording.test(complaint))) return 'overflow';
  if (status === 500 && REFUSED_BY_TEMPLATE.test(complaint)) return 'request';
  if (isServersFault || status === 408) return LOADING.test(complaint) ? 'loading' : 'busy';
  // OpenRouter answers 404 when none of a model's providers takes images, or a setting.
  if (status === 404 && /\bsupports?\b/.test(complaint)) return 'request';
  if (status !== undefined && ![400, 415, 422].includes(status)) return 'denied';

  if (LIMITED.test(complaint)) return 'limit';
  if (status === undefined && !INVALID.test(complaint)) return BUSY.test(complaint) ? 'busy' : 'broken';
  return isLikelyOverflow(complaint) ? 'overflow' : 'request';
}

/** OpenAI and Groq answer 429 to a request that is larger than a whole minute's allowance. */
function neverFits(complaint: string): boolean {
  const [, limit, requested] = /Limit (\d+), Requested (\d+)/.exec(complaint) ?? [];
  return Number(requested) > Number(limit);
}

/** A limit on something else, or on time, is often told in the same words. */
function isLikelyOverflow(complaint: string): boolean {
  const aboutOutput = /max_?\w*tokens|(output|completion) tokens/i.test(complaint);
  if (aboutOutput && !ABOUT_THE_PROMPT.test(complaint)) return false;
  const aboutOther = /\b(images?|tools|functions|deadline|retries|timed? ?out)\b/i.test(complaint);
  return (/\btokens\b/i.test(complaint) || !aboutOther) && LIKELY_OVERFLOW.some((wording) => wording.test(complaint));
}

function complaintIn(value: unknown, depth: number): string[] {
  if (depth > 8) return [];
  if (Array.isArray(value)) return value.flatMap((inner) => complaintIn(inner, depth + 1));
  if (isObject(value)) {
    return Object.entries(value).flatMap(([key, inner]) =>
      COMPLAINT_KEYS.has(key.toLowerCase()) ? complaintIn(inner, depth + 1) : [],
    );
  }
  if (typeof value !== 'string') return [];
  // A proxy quotes the refusal of the server behind it.
  const inner = tryParse(value);
  return inner instanceof Object ? complaintIn(inner, depth + 1) : [value.slice(0, 2000).replace(ECHO, '')];
}

const UNIT_MS: Record<string, number> = { ms: 1, mil: 1, s: 1000, sec: 1000, m: 6e4, min: 6e4, h: 36e5, hou: 36e5 };
const STATED = /(?:(?:try again|retry) (?:in|after)|retryDelay\W+)\s*((?:\d[\d.]* ?[a-z]+ ?){1,3})/i;

/** From the headers, from words such as "try again in 1m5.4s", or from Gemini's `retryDelay`. */
function statedWaitMs(headers: IncomingHttpHeaders, body: string): number | undefined {
  const after = String(headers['retry-after']);
  const parts = [...(STATED.exec(body)?.[1] ?? '').matchAll(/([\d.]+) ?([a-z]{1,3})/gi)];
  const told = parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * Number(UNIT_MS[unit]), 0) || NaN;
  const waits = [Number(headers['retry-after-ms']), Number(after) * 1000, Date.parse(after) - Date.now(), told];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** The counts that a complaint quotes. */
export function numbersIn(complaint: string): number[] {
  return [...complaint.matchAll(/(?<![\w.-])\d+(?:,\d{3}(?!\d))*(?![\w-]|\.\d)/g)].map(([digits]) =>
    Number(digits.replaceAll(',', '')),
  );
}
