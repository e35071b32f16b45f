import { anyMarkup } from './markups.js';
import { reasoningTags } from './reasoning-tags.js';

/**
 * What the words before call markup make of it. There are `none`; or the model has `announced` that it will act; or
 * they are a short `remark` on something else; or they present an `example`; or they leave it `doubtful`.
 */
export type LeadIn = 'none' | 'announced' | 'remark' | 'example' | 'doubtful';

/** How much of the text before markup is read. A preamble is shorter. */
export const leadInLength = 400;

/** Any of these phrases, as whole words. Chinese has no spaces between its words. */
const anyOf = (...phrases: string[]): RegExp => new RegExp(`(?<![a-z])(?:${phrases.join('|')})(?![a-z])`, 'i');

const showing = 'show|explain|illustrate|demonstrate|describe|quote|repeat|paste|give you|(print|write|spell) (it|out)';

/** The model says that it is about to act. */
const announcing = anyOf(
  `(I'll|I will|I('m| am) going to|(I|we) (need|have) to|let me|let's)(?! ([a-z]+ )?(${showing}|not|never|know|say) )`,
  '^(now,? )?(runn|check|read|list|look|search|creat|apply|updat|fix|inspect|open|execut)ing',
  '我来|我将|让我|我先',
);

/** Anywhere in a lead-in, these say that markup may be there to be read. */
const warning = anyOf(
  'for (example|instance)|(an|this|following) (example|sample)|e[.]g[.]|例如|示例|比如',
  "(do not|don't|will not|won't|never|without) ([a-z]+ )?(run|running|execute|executing|call|calling)",
  'verbatim|word for word|as (plain )?text',
  `(me|ll|will) (${showing})`,
);

/** In its last sentence, these say so too. */
const presenting = anyOf(
  warning.source,
  '(examples?|samples?|format|syntax|markup|writes|emits|says|contains|reads|outputs|printed|wrote):',
  "such as|like (this|so|the following)|(looks?|something) like:|(this|here|that)( is|'s) (how|what)",
  '(would|could|might) (be|look|write|emit|send|use|call|run)',
);

/** Words of an explanation, which a remark on the work in hand seldom has. */
const explaining = anyOf(
  'you|this|here|below|following|usage|(call|model|form|format|template|tag|example|sample)s?|syntax|markup|parser',
  'beispiel|exemple|ejemplo|exemplo|esempio|пример|例',
);

/** A quotation, an item of a list, a heading, a table, or code by its indentation. */
const setApart = /^(\s*([>#|]|[-*+] |\d+[.)] )| {4}|\t)/;

/** Judges the last `leadInLength` characters before markup. Only `none`, `announced` and `remark` can let it run. */
export function leadInOf(before: string): LeadIn {
  const text = withoutReasoning(before);
  const words = text.trim().replaceAll('’', "'");
  if (words === '') return text.length < leadInLength ? 'none' : 'doubtful';

  const line = text.slice(text.lastIndexOf('\n') + 1);
  if (setApart.test(line) || /["'“‘«(*_]$/.test(line)) return 'example';
  const sentence = words.split(/(?<!e\.g\.)(?<=[.!?])\s+|\n|(?<=。)/).at(-1) ?? '';
  const isAnnounced = announcing.test(sentence);
  const isMidSentence = /[^\s.!?:。：！] +$/.test(line);
  // Markup that was shown was an example, and this may be the rest of it.
  if (anyMarkup.test(words.replace(/`[^`\n]+`/g, ''))) return isAnnounced ? 'doubtful' : 'example';
  if (!isAnnounced && (isMidSentence || presenting.test(sentence))) return 'example';
  if (isMidSentence || presenting.test(sentence) || warning.test(words)) return 'doubtful';
  if (/[?？]$|\bif you\b/i.test(sentence)) return 'doubtful';
  if (isAnnounced) return 'announced';
  const pointsAhead = /[:：]\W*$|>$/.test(sentence) && !/^(now|next|first)\b/i.test(sentence);
  return text.length < leadInLength && !pointsAhead && !explaining.test(words) ? 'remark' : 'doubtful';
}

/**
 * Where the template opened the reasoning, the text has only its closing tag, and the answer begins after that.
 * Reasoning with both its tags is this far into an answer only as part of an example.
 */
function withoutReasoning(text: string): string {
  const [open = '', close] = reasoningTags.find((tags) => text.includes(tags[1])) ?? [];
  // After a space or a backtick, a tag is being named.
  if (!close || /[ `]/.test(text.charAt(text.lastIndexOf(close) - 1))) return text;
  return text.slice(0, Math.max(0, text.indexOf(open))) + text.slice(text.lastIndexOf(close) + close.length);
}
