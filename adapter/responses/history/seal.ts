import { digest } from '../../base/digest.js';
import type { Provider } from '../../config/provider-schema.js';

// Reasoning state is valid only at the provider and account that issued it. The engine saves `encrypted_content` with
// the chat, so the issuer is written into that text: nothing else has to be stored, and it survives any restart.
const format = 'lockstep1';

export function seal(issuer: string, state: string): string {
  return `${format}:${issuer}:${state}`;
}

/** A router such as OpenRouter serves many makers' models under one account, and each refuses the others' state. */
export function issuerOf({ type, baseUrl }: Provider, holder = '', model?: string): string {
  const account = digest(`${type} ${baseUrl} ${holder}`, 12);
  return model === undefined ? account : `${account}.${digest(model, 8)}`;
}

/** The state, if this issuer sealed it. A seal that names no model is valid for the whole account. */
export function unseal(issuer: string, sealed: string | null | undefined): string | undefined {
  const prefix = [issuer, issuer.replace(/\.\w+$/, '')]
    .map((name) => seal(name, ''))
    .find((one) => sealed?.startsWith(one));
  return prefix === undefined ? undefined : sealed?.slice(prefix.length);
}
