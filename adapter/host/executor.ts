import { Engine, type EngineListener } from '../engines/engine.js';
import type { Row } from '../responses/catalog-row.js';
import type { Peer } from '../wire/peer.js';
import type { ExecutorCatalog, ExecutorLink } from './executor-source.js';

/** The engine of gateway chats: one generation, with a catalog that never changes. */
export class Executor extends Engine {
  constructor(
    readonly catalog: ExecutorCatalog,
    readonly link: ExecutorLink,
    listener: EngineListener,
    client: Peer,
  ) {
    super(link.channel, listener, client);
  }

  row(model: string): Row | undefined {
    return this.catalog.rows.find(({ slug }) => slug === model);
  }

  offers(model: string): boolean {
    return this.row(model) !== undefined;
  }
}
