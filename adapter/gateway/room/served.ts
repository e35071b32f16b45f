import { Passages } from '../../responses/history/passages.js';
import type { Items, ResponsesRequest } from '../../responses/request.js';
import type { Asked } from '../upstream/prepare-exchange.js';

/** A request of Codex's, which may have to be asked in another form. */
export interface Served extends Asked {
  /** The request with its texts whole, which is parsed on first use. */
  original: () => ResponsesRequest;
  /** Its images were over the gateway's limit, and have been dropped. It is good only for a summary. */
  lacksImages: boolean;
}

export function withInput(served: Served, input: Items): Asked {
  const request = { ...served.original(), input };
  // Only the size of this is read, since the request refers to no passage.
  return { ...served, request, passages: new Passages(Buffer.from(JSON.stringify(request))) };
}
