import type { DynamicToolSpec } from '#protocol/v2';
import type { EventLog } from '../base/event-log.js';
import type { Config } from '../config/config-schema.js';
import type { NativeSource } from '../models/native/native-rows.js';

/** What the gateway needs from the program that runs it: the adapter, or `gateway serve`. */
export interface GatewayHost extends NativeSource {
  /** The config in force, with absolute paths. Asked for on each request. */
  config: () => Config | Promise<Config>;
  /** The client tools of a chat, where the host saw them declared. An ephemeral chat has no other record. */
  clientTools: (threadId: string) => readonly DynamicToolSpec[] | undefined;
  log: EventLog;
}
