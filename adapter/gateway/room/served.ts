import { Failure } from '../../responses/failure.js';
import { Passages } from '../../responses/history/passages.js';
import type { ResponsesRequest } from '../../responses/request.js';
import type { Asked } from '../upstream/ask-provider.js';

/** A request of Codex's, which may have to be asked in another form. */
export interface Served extends Asked {
  /** Reads the request again as it came, with its texts whole. */
  original: () => ResponsesRequest;
  /** Its images were over the gateway's limit, and have been dropped. It is good only for a summary. */
  lacksImages: boolean;
}

export function rewritten(served: Served, changes: Partial<ResponsesRequest>, original = served.original()): Asked {
  const request = { ...original, ...changes };
  // Only the size of this is read, since the request refers to no passage.
  return { ...served, request, passages: new Passages(Buffer.from(JSON.stringify(request))) };
}

export function tooManyBytes(): Failure {
  return new Failure("This chat's images are more than the gateway takes in one request.", 'overflow');
}
