import type { Passages } from '../../responses/history/passages.js';
import type { Item, ResponsesRequest } from '../../responses/request.js';

/** How the engine lists such namespaces at first, and how it tells of a change. */
const NOTICE = /^"<tools>\\n(?:Deferred|Added deferred|Removed deferred|No deferred) tool namespaces/;

/**
 * From 0.170 the engine tells the model which namespaces hold deferred tools. A model that is shown every tool would
 * go looking for a search that it does not have.
 */
export function dropDeferralNotices(request: ResponsesRequest, passages: Passages): void {
  // Of a long text, the request holds only the first character.
  const isNotice = (text: unknown): boolean =>
    typeof text === 'string' &&
    text.startsWith('<') &&
    NOTICE.test(passages.restore(JSON.stringify(text)).toString('latin1', 0, 64));

  request.input = request.input.flatMap((item): Item[] => {
    if (item.type !== 'message' || item.role !== 'developer' || !Array.isArray(item.content)) return [item];
    const content = item.content.filter((part) => part.type !== 'input_text' || !isNotice(part.text));
    if (content.length === item.content.length) return [item];
    return content.length === 0 ? [] : [{ ...item, content }];
  });
}
