/** One of OpenRouter's `reasoning_details`. */
export interface ReasoningDetail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
}

/** What a sealed reasoning item holds. Its text is the item's summary. */
export interface ReasoningState {
  /** Where the text came: in a field of its own, in the content between tags, or in Mistral's parts of the content. */
  field?: 'reasoning_content' | 'reasoning' | 'content' | 'parts';
  /** Default: `<think>` and `</think>`. */
  tags?: readonly [string, string];
  details?: ReasoningDetail[];
  /** Gemini's `extra_content` of each call, by position. */
  extras?: unknown[];
}

/** OpenRouter streams a signed block in fragments, and takes back only the whole. */
export function addDetail(details: ReasoningDetail[], fragment: ReasoningDetail): void {
  const last = details.at(-1);
  const continues = last && last.type === fragment.type && last.index === fragment.index;
  if (!continues || fragment.type === 'reasoning.encrypted') return void details.push(fragment);

  const { text, summary, ...rest } = fragment;
  if (text) last.text = (last.text ?? '') + text;
  if (summary) last.summary = (last.summary ?? '') + summary;
  Object.assign(last, Object.fromEntries(Object.entries(rest).filter(([, value]) => value)));
}
