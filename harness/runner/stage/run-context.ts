import type { NativeModels } from '../../engines/native-rows.js';
import type { Engine } from '../../engines/resolve-engine.js';

/** What all cases of a run share. */
export interface RunContext {
  engines: Engines;
  native: NativeModels;
  /** Undefined for a baseline run. */
  adapter: Adapter | undefined;
  /** Lockstep runs without `gateway serve`, except in cases that insist on it. */
  private?: boolean;
  /** The longest that any one wait may take. */
  timeoutMs: number;
  /** Leaves the private homes on disk. */
  keep: boolean;
  /** Ends the run early. Its reason says why. */
  signal: AbortSignal;
}

/** `gateway` is the binary that executors run. */
export type Engines = Record<'native' | 'gateway', Engine>;

/** The program being judged. The harness knows it only as a command. */
export interface Adapter {
  name: 'lockstep' | 'custom';
  sha256: string;
  /** The words that come before the engine's own arguments. */
  command: (paths: { engine: string; config: string }) => string[];
}
