import type { IncomingHttpHeaders } from 'node:http';
import type { Alias } from '../config/aliases.js';
import type { Caller } from '../responses/caller.js';
import type { Passages } from '../responses/history/passages.js';
import type { ResponsesRequest } from '../responses/request.js';
import type { ResponseWriter } from '../responses/response-writer.js';
import type { ToolMap } from '../responses/tools/tool-map.js';
import type { Shown } from './answer.js';
import type { CountedPrompt } from './cut-prompt.js';
import type { Quirk, Quirks } from './quirk.js';

/** One request on its way to a provider, with its tools and history already cleaned for that provider. */
export interface Exchange extends Pick<Alias, 'provider' | 'model'> {
  /** Its long texts and images are cut short, and can only be joined and moved. */
  request: ResponsesRequest;
  passages: Passages;
  headers: IncomingHttpHeaders;
  caller: Caller;
  /** Kept from one request of the chat to the next. */
  memory: { counted?: CountedPrompt };
  /** What the caller has seen of this answer, over all attempts. */
  shown: Shown;
  /** Built on first use. */
  tools: () => ToolMap;
  /** Names the provider, account and model in sealed reasoning. */
  issuer: string;
  /** What this model's refusals have shown about it. */
  quirks: Quirks;
  writer: ResponseWriter;
  /** Hears of a subscription's usage counters. */
  onRateLimits: (event: object) => void;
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

/** What differs between types of provider. */
export interface Protocol {
  /** Appended to the base URL. */
  path: string;
  /** Whether the provider speaks Responses itself, so that the headers of its reply mean something to the caller. */
  forwards?: boolean;
  /** Set where the stream is one JSON value a line, and not server-sent events. */
  jsonLines?: boolean;
  /** In the order in which to try them. */
  quirks: Quirk[];
  headers(exchange: Exchange): IncomingHttpHeaders;
  body(exchange: Exchange): object;
  reader(exchange: Exchange): StreamReader;
}
