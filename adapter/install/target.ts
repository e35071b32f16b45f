import type { NativeSource } from '../models/native/native-rows.js';

/** What a command works on: a gateway config, an engine's binary and a Codex home, all by absolute path. */
export interface Target extends NativeSource {
  config: string;
}
