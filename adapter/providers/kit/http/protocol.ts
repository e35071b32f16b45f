import type { IncomingHttpHeaders } from 'node:http';
import type { Exchange } from '../exchange.js';
import type { Upstream } from '../provider-type.js';

/** An API that takes a request as one POST of JSON, and streams the answer. */
export interface Protocol extends Pick<Upstream, 'quirks' | 'body'> {
  /** Appended to the base URL. */
  path: string;
  /** Set where the stream is one JSON value a line, and not server-sent events. */
  jsonLines?: boolean;
  /** Beside those of the account. */
  headers?(exchange: Exchange): IncomingHttpHeaders;
  /** Those of a successful reply's headers that mean something to the caller. */
  passOn?(headers: IncomingHttpHeaders): IncomingHttpHeaders;
  reader(exchange: Exchange): StreamReader;
}

/** Turns a provider's stream into calls of the writer. Throws a `Failure` to end the attempt with it. */
export interface StreamReader {
  /** The `data` of one server-sent event, or one line. */
  read(data: string): void;
  /** The stream has closed and the response has not ended. Some servers send no last event. */
  end?(wasDropped: boolean): void;
  /** The attempt has failed. Leaves the writer in a state from which another can go on. */
  abandon?(): void;
}
