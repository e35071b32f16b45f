import { isIPv6 } from 'node:net';
import { UserError } from '../../base/errors.js';

/** Reads `OLLAMA_HOST` as Ollama does: any part may be left out, and the port is 11434 unless a scheme implies another. */
export function ollamaUrl(host: string): string {
  const hasScheme = host.includes('://');
  const text = hasScheme ? host : `http://${isIPv6(host) ? `[${host}]` : host.replace(/^:/, '127.0.0.1:')}`;
  if (!URL.canParse(text)) throw new UserError(`OLLAMA_HOST is no address: "${host}". Correct it, or give --url.`);
  const url = new URL(text);
  if (!hasScheme && !/:\d+(\/|$)/.test(text.replace(/\[.*\]/, ''))) url.port = '11434';
  // A server that listens on every address is on this machine too.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  if (url.hostname === '[::]') url.hostname = '[::1]';
  return url.href.replace(/\/$/, '');
}
