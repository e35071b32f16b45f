import { anyMarkup } from './markups.js';
import { reasoningTags } from './reasoning-tags.js';

/**
 * What the words before call markup make of it. There are `none`; or the model has `announced` that it will act; or
 * they are a short `remark` on something else; or they present an `example`; or they leave it `doubtful`.
 */
export type LeadIn = 'none' | 'announced' | 'remark' | 'example' | 'doubtful';

/** How much of the text before markup is read. A preamble is shorter. */
export const leadInLength = 400;

const showing = 'show|explain|illustrate|demonstrate|describe|quote|repeat|give you';
const announcing = new RegExp(
  String.raw`\b(I['’]ll|I will|I(['’]m| am) going to|(I|we) (need|have) to|let me|let['’]s)\b(?! (\w+ )?(${showing}|not|never|know)\b)|` +
    String.raw`^(now,? )?(runn|check|read|list|look|search|creat|apply|updat|fix|inspect|open|execut)ing\b|我来|我将|让我|我先`,
  'i',
);
const presenting = new RegExp(
  String.raw`\b(for (example|instance)|(an|this|following) (example|sample)|(examples?|samples?|format|syntax|markup):|such as|` +
    String.raw`like (this|so|the following)|(looks?|something) like:|(this|here|that)( is|['’]s) (how|what)|(would|could|might) (be|look|write|emit|send|use|call|run)|` +
    String.raw`(writes|emits|says|contains|reads|outputs|printed|wrote):|(me|ll|will|to) (${showing})|(not|n['’]t|never|without) (\w+ )?(run|running|execut\w+))(?!\w)|\be\.g\.|例如|示例|比如`,
  'i',
);
/** Words of an explanation, which a remark on the work in hand seldom has. */
const explaining = /\b(you|calls?|models?|formats?|syntax|markup|templates?|tags?|examples?|below|following|parser)\b/i;
/** A quotation, an item of a list, a heading, a table, or code by its indentation. */
const setApart = /^(\s*([>#|]|[-*+] |\d+[.)] )| {4}|\t)/;

/** Judges the last `leadInLength` characters before markup. Only `none`, `announced` and `remark` can let it run. */
export function leadInOf(before: string): LeadIn {
  const text = withoutReasoning(before);
  const words = text.trim();
  if (words === '') return text.length < leadInLength ? 'none' : 'doubtful';

  const line = text.slice(text.lastIndexOf('\n') + 1);
  if (setApart.test(line) || /["'“‘«(*_]$/.test(line)) return 'example';
  const sentence = words.split(/(?<!e\.g\.)(?<=[.!?])\s+|\n|(?<=。)/).at(-1) ?? '';
  const isAnnounced = announcing.test(sentence);
  const isMidSentence = /[^\s.!?:。：！] +$/.test(line);
  // Markup that was shown was an example, and this may be the rest of it.
  if (anyMarkup.test(words.replace(/`[^`\n]+`/g, ''))) return isAnnounced ? 'doubtful' : 'example';
  if (!isAnnounced && (isMidSentence || presenting.test(sentence))) return 'example';
  if (isMidSentence || presenting.test(words) || /\?$|\bif you\b/i.test(sentence)) return 'doubtful';
  if (isAnnounced) return 'announced';
  return text.length < leadInLength && !/[:：]$/.test(words) && !explaining.test(words) ? 'remark' : 'doubtful';
}

/**
 * Where the template opened the reasoning, the text has only its closing tag, and the answer begins after that.
 * Reasoning with both its tags is this far into an answer only as part of an example.
 */
function withoutReasoning(text: string): string {
  const [open = '', close] = reasoningTags.find((tags) => text.includes(tags[1])) ?? [];
  if (!close) return text;
  return text.slice(0, Math.max(0, text.indexOf(open))) + text.slice(text.lastIndexOf(close) + close.length);
}
