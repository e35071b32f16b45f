import type { Finding } from './finding.js';

/** A way of making a client start the adapter. Each change gives a sentence for the user, and may be repeated. */
export interface Registration {
  register: (target: { config: string; engine: string; chosen: boolean }) => Promise<string>;
  status: () => Promise<Finding[]>;
  unregister: () => Promise<string>;
}
