// How the templates of open models write a call. The tests name the source of each.

/** A call that starts with its tool's name. Its arguments are one object, or tags if the markup has a `parameter`. */
export interface Markup {
  /** Its group is the name. */
  head: RegExp;
  /** Its first group is the key. */
  parameter?: RegExp;
  /** The end of a value. The same tag may be part of the value, so the next parameter or the call's end must follow. */
  valueEnd?: RegExp;
  /** Shows that no parameter is missing. */
  end?: RegExp;
}

const pattern = (source: TemplateStringsArray, ...parts: string[]): RegExp =>
  new RegExp(String.raw(source, ...parts), 'y');

const name = String.raw`([\w.:-]{1,200})`;
/** What a vendor puts before a common tag: `minimax:`, `longcat_`, `｜DSML｜`. */
const vendor = String.raw`(?:\w{1,20}[:_]|[|｜]{1,2} ?DSML ?[|｜]{1,2} ?)?`;

function tagged(head: string, parameter: string, valueEnd: string, end: string): Markup {
  return {
    head: pattern`${head}`,
    parameter: pattern`${parameter}`,
    valueEnd: new RegExp(String.raw`${valueEnd}(?=\s*(?:${parameter}|${end}))`, 'g'),
    end: pattern`${end}`,
  };
}

export const markups: Markup[] = [
  // Qwen3-Coder, Seed, Nemotron, Step; with JSON in it, Llama 3.1 and Functionary
  tagged(`<function=["']?${name}["']?>`, `<parameter=["']?${name}["']?>`, '</parameter>', `</function>|</tool_call>`),
  // MiniMax, DeepSeek's DSML, Claude's older form, MiniCPM
  tagged(
    `<${vendor}(?:invoke|function) name=["']${name}["']>`,
    `<${vendor}param(?:eter)? name=["']([^"'>]{1,200})["'](?: string="(true|false)")?>`,
    `</${vendor}param(?:eter)?>`,
    `</${vendor}(?:invoke|function)>`,
  ),
  // GLM, LongCat, Hunyuan
  tagged(
    String.raw`${name}\s*(?:<tool_sep>\s*)?(?=<${vendor}arg_key>|</${vendor}tool_call>)`,
    String.raw`<${vendor}arg_key>([^<]{1,200})</${vendor}arg_key>\s*<${vendor}arg_value>`,
    `</${vendor}arg_value>`,
    `</${vendor}tool_call>`,
  ),
  // Kimi K3
  tagged(
    String.raw`<\|open\|>call tool="${name}"[^<]{0,40}<\|sep\|>`,
    String.raw`<\|open\|>argument key="([^"]{1,200})"[^<]{0,40}<\|sep\|>`,
    String.raw`<\|close\|>argument<\|sep\|>`,
    String.raw`<\|close\|>call<\|sep\|>`,
  ),
  // Harmony, with the recipient after the channel or before it
  {
    head: pattern`(?:<\|channel\|>\w+ )?to=${name}(?: ?(?:<\|(?:channel|constrain)\|>)? ?[a-z]+\b){0,3} ?<\|message\|>`,
  },
  // DeepSeek V3 and R1, then V3.1
  { head: pattern`function<｜tool▁sep｜>${name}\s*\x60{3}json` },
  { head: pattern`${name}<｜tool▁sep｜>` },
  // Kimi K2
  { head: pattern`${name}\s*<\|tool_call_argument_begin\|>` },
  // Mistral
  { head: pattern`${name}(?:\[CALL_ID\]\w+)?\[ARGS\]` },
  // Gemma's `call:name{`, and any markup whose special tokens the server has taken out
  { head: pattern`${name}\s*(?=\{)` },
];

const either = (...patterns: (RegExp | string)[]): string =>
  `(?:${patterns.map((one) => (typeof one === 'string' ? one : one.source)).join('|')})`;

/** The name of a tag that has calls inside, whoever's it is. `<ToolCall>` is more likely a type in someone's code. */
const callTag = either(
  /[\w:|｜▁]{0,24}?(?:tool[_▁]?(?:call|use|code)|TOOL_?CALL|function_?call)[\w:|｜▁]{0,24}/,
  /\|(?:python_(?:tag|start|end)|tools_(?:pre|suf)fix|(?:START|END)_ACTION|action_(?:start|end)|plugin)\|/,
  /[|｜]{1,2}DSML[|｜]{1,2} ?calls/,
);

/** What stands around and between calls, and says nothing. */
export const wrapper = pattern`${either(
  `</?(?:${callTag}|tools)>`,
  /<\|(?:call|end|eo[mt]_id|eo[mt]|im_end|tool_response)\|?>|<\/s>|<｜end▁of▁sentence｜>|<start_function_response>/,
  /<\|start\|>assistant|<\|(?:open|close)\|>(?:tools|message)<\|sep\|>/,
  /\[(?:\/|END_)?TOOL_(?:CALLS?|REQUEST)\]|functools(?=\[)/,
  /```(?:json|xml|tool_\w+)?|[,;]/,
)}`;

/** The start of a template's own markup. What is here and cannot be read fails the turn. */
export const markupOpening = pattern`${either(
  `<${callTag}[> ]`,
  `<${vendor}(?:invoke|function) name=`,
  /<function=|<tools>\s{0,8}\{|<use_mcp_tool>/,
  /<\|(?:channel|start)\|>\w{1,12} to=|<\|open\|>tools/,
  /\[TOOL_(?:CALLS?|REQUEST)\]/,
)}`;

/** The end of a template's own markup, at the end of a text. */
export const markupEnding = new RegExp(
  String.raw`<(?:/?${callTag}|/${vendor}(?:function|invoke|parameter)|\|call\|)>\s*$`,
);

/** Call markup anywhere in a text. */
export const anyMarkup = new RegExp(
  either(markupOpening, `</${vendor}(?:tool_call|function|invoke)>`, /"(?:arguments|parameters)":/),
);
