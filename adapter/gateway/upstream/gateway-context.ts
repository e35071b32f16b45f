import type { DynamicToolSpec } from '#protocol/v2';
import { BoundedMap } from '../../base/bounded-map.js';
import type { EventLog } from '../../base/event-log.js';
import type { Config } from '../../config/config-schema.js';
import type { NativeSource } from '../../models/native/native-rows.js';
import { openUpstreams, type Upstreams } from '../../providers/provider-types.js';
import type { ClientToolsOf } from '../client-tools/restore-client-tools.js';
import { SavedClientTools } from '../client-tools/saved-client-tools.js';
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
export interface GatewayContext {
  host: GatewayHost;
  upstreams: Upstreams;
  knownQuirks: KnownQuirks;
  memories: ChatMemories;
  /** The hosted tools that were last kept from each provider. */
  droppedTools: Map<string, string>;
  clientToolsOf: ClientToolsOf;
}

export async function createContext(host: GatewayHost): Promise<GatewayContext> {
  const saved = new SavedClientTools(host.codexHome);
  return {
    host,
    upstreams: await openUpstreams(),
    knownQuirks: new KnownQuirks(),
    memories: new ChatMemories(),
    droppedTools: new BoundedMap(256),
    clientToolsOf: async (threadId) => host.clientTools(threadId) ?? saved.of(threadId),
  };
}
