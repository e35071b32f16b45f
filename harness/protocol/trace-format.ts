import type { Json, JsonObject } from '../base/json.js';
import type { Frame } from './frames.js';

export const TRACE_VERSION = 1;

/** The adapter's bound for an engine's frame. Real replies to a resume pass 20 MiB. */
export const MAX_LINE_LENGTH = 256 * 1024 * 1024;

/** Twice what the engine's own parser takes. */
export const MAX_DEPTH = 256;

/** Opens the traffic of one run of an engine. A trace that holds a restart has several. */
export interface Header {
  traceVersion: typeof TRACE_VERSION;
  source: 'recorded' | 'reconstructed' | 'generated';
  client?: Json;
  about?: string;
  redacted?: boolean;
  /** Why the traffic has no direct twin, so that a replay runs it through the adapter alone. */
  adapterOnly?: string;
  /** Ties entries to their header where several engines wrote at once. Without it, they belong to the last one. */
  run?: string;
  /** Values for the `{{placeholders}}` of a reconstructed request. */
  defaults?: JsonObject;
}

export interface FrameEntry {
  from: 'client' | 'engine';
  run?: string;
  /** Counts the connections of an engine that listens on a socket. */
  link?: number;
  frame: Frame;
}

/** The status of one answer from the model's provider, or one of its events. */
export interface ProviderEntry {
  from: 'provider';
  run?: string;
  request: number;
  /** With `status`: the turn that asked, and what for, such as `turn` or `compaction`. */
  turnId?: string;
  purpose?: string;
  status?: number;
  event?: JsonObject;
}

export type Entry = Header | FrameEntry | ProviderEntry;
