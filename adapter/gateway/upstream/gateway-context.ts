import type { DynamicToolSpec } from '#protocol/v2';
import { BoundedMap } from '../../base/bounded-map.js';
import type { EventLog } from '../../base/event-log.js';
import type { Config } from '../../config/config-schema.js';
import type { NativeSource } from '../../models/native/native-rows.js';
import type { Upstreams } from '../../providers/provider-types.js';
import { ClientTools } from '../client-tools/client-tools.js';
import { ChatMemories } from './chat-memory.js';
import { KnownQuirks } from './known-quirks.js';

/** What the gateway needs from the program that runs it: the adapter, or `gateway serve`. */
export interface GatewayHost extends NativeSource {
  /** The config in force, with absolute paths. Asked for on each request. */
  config: () => Config | Promise<Config>;
  /** The client tools of a chat, where the host saw them declared. An ephemeral chat has no other record. */
  clientTools: (threadId: string) => readonly DynamicToolSpec[] | undefined;
  log: EventLog;
}

/** What one gateway keeps between requests. */
export class GatewayContext {
  readonly knownQuirks = new KnownQuirks();
  readonly memories = new ChatMemories();
  /** The hosted tools that were last kept from each provider. */
  readonly droppedTools = new BoundedMap<string, string>(256);
  readonly clientTools: ClientTools;

  constructor(
    readonly host: GatewayHost,
    readonly upstreams: Upstreams,
  ) {
    this.clientTools = new ClientTools(host);
  }
}
