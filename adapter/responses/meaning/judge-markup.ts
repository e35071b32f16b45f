import { Failure } from '../failure.js';
import type { PlainCall, ToolMap } from '../tools/tool-map.js';
import type { Opening } from './call-opening.js';
import type { LeadIn } from './lead-in.js';
import { markupEnding } from './markups.js';
import { argumentKeys, readCalls } from './read-calls.js';

/** The end of an answer, from where a call seemed to begin. */
export interface HeldMarkup {
  text: string;
  opening: Opening;
  leadIn: LeadIn;
}

const excerptLength = 200;

/**
 * The calls that were plainly meant, or undefined where the markup is part of an explanation. Anything between the two
 * throws: a wrong guess would run a command, or pass off a call that never ran as an answer.
 */
export function judgeMarkup(held: HeldMarkup, tools: ToolMap): PlainCall[] | undefined {
  const { text, opening, leadIn } = held;
  const { calls, rest } = readCalls(text, tools);
  const unknown = calls.find(({ name }) => !tools.find(name));
  // JSON or Python with a name that is no tool's is a call only where it is the whole answer.
  const isOwnMarkup = opening === 'markup';
  if (calls.length === 0 || rest.trim() !== '') {
    if (calls.length > 0 && unknown && !isOwnMarkup) return undefined;
    const fault = calls.length > 0 ? faultOfSequel(held, rest) : faultOfBroken(held, rest, tools);
    if (fault) throw unclearCall(fault, text);
    return undefined;
  }

  if (unknown) {
    if (leadIn === 'doubtful' || (leadIn !== 'none' && !isOwnMarkup)) return undefined;
    throw unclearCall(`no one tool is named "${unknown.name.slice(0, excerptLength)}"`, text);
  }
  const isPlain =
    leadIn === 'none' || (leadIn === 'announced' ? opening !== 'fenced' : leadIn === 'remark' && isOwnMarkup);
  if (!isPlain) throw unclearCall('it may be only an example', text);
  return calls.map((call) => ({
    call_id: '',
    name: tools.find(call.name)?.name ?? call.name,
    arguments: call.arguments,
  }));
}

/** Whole calls, and then more. */
function faultOfSequel({ opening, leadIn }: HeldMarkup, rest: string): string | undefined {
  if (/^\s*([<{]|\[\w+[(\]])/.test(rest) && !/^\s*<\//.test(rest)) return 'it is broken or unfinished';
  const isMeant = leadIn === 'none' || leadIn === 'announced';
  const goesOnInLine = /^(?:[.:)]| +[a-z(])/.test(rest);
  if (goesOnInLine || opening === 'fenced') return undefined;
  return isMeant || markupEnding.test(rest.slice(-excerptLength)) ? 'the answer goes on after it' : undefined;
}

/** No call could be read. */
function faultOfBroken({ text, opening, leadIn }: HeldMarkup, rest: string, tools: ToolMap): string | undefined {
  const fault = 'it is broken, unfinished or in a form that Lockstep cannot read';
  if (opening === 'markup') {
    const lastTag = text.lastIndexOf('>') + 1;
    const isExplained =
      markupEnding.test(text.slice(0, lastTag).slice(-excerptLength)) && /\p{L}/u.test(text.slice(lastTag));
    return isExplained && leadIn !== 'none' && leadIn !== 'announced' ? undefined : fault;
  }
  const start = rest.slice(0, excerptLength);
  const name = start.match(/[\w-]+/g)?.find((word) => tools.names.includes(word));
  const keys = [...argumentKeys, ...Object.keys(tools.find(name ?? '')?.parameters.properties ?? {})];
  const hasArguments = keys.some((key) => [`"${key}"`, `'${key}'`, `${key}=`].some((one) => start.includes(one)));
  const isDefinition = /"(description|properties)"\s*:/.test(start);
  const isExplained = /[)}\]`]\s+\p{L}[^{}"]*[.!?]$/u.test(text.trimEnd().slice(-excerptLength));
  return name && hasArguments && !isDefinition && !isExplained ? fault : undefined;
}

export function unclearCall(fault: string, markup: string): Failure {
  const excerpt = markup.trim().slice(0, excerptLength).replace(/\s+/g, ' ');
  return new Failure(
    `The model wrote a tool call as text, and nothing was run, because ${fault}. ` +
      "The server's tool parser is off, or does not fit this model. Turn it on (llama.cpp: --jinja; vLLM: " +
      '--enable-auto-tool-choice and --tool-call-parser; Ollama: a model whose template has tools), or try again. ' +
      `The model wrote: ${excerpt}`,
  );
}
