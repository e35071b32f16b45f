import type { Summary } from '../../evidence/summary/summary.js';

/** Gives the text for a summary whose receipts are in `out`. */
type Format = (summary: Summary, out: string) => string | Promise<string>;

export const REPORTERS = {
  terminal: async () => (await import('./terminal.js')).terminal,
  json: async () => (await import('./json.js')).json,
  tap: async () => (await import('./tap.js')).tap,
  junit: async () => (await import('./junit.js')).junit,
  github: async () => (await import('./github.js')).github,
  markdown: async () => (await import('./markdown.js')).markdown,
} satisfies Record<string, () => Promise<Format>>;
