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
  // Harmony, with the recipient after the channel or before it
  {
    head: pattern`(?:<\|channel\|>\w+ )?to=${name}(?: ?(?:<\|(?:channel|constrain)\|>)? ?[a-z]+\b){0,3} ?<\|message\|>`,
  },
  // DeepSeek V3 and R1, then V3.1
  { head: pattern`function<｜tool▁sep｜>${name}\s*\x60{3}json` },
  { head: pattern`${name}<｜tool▁sep｜>` },
  // Kimi
  { head: pattern`${name}\s*<\|tool_call_argument_begin\|>` },
  // Mistral
  { head: pattern`${name}(?:\[CALL_ID\]\w+)?\[ARGS\]` },
  // Gemma's `call:name{`, and any markup whose special tokens the server has taken out
  { head: pattern`${name}\s*(?=\{)` },
];

/** Tags whose name says that a call is inside, whoever's they are. */
const callTag = String.raw`[\w:|｜▁ ]{0,24}?(?:tool[_▁]?(?:call|use|code)|function_?call)[\w:|｜▁]{0,24}`;
const otherTags = String.raw`\|(?:python_(?:tag|start|end)|tools_(?:pre|suf)fix|(?:START|END)_ACTION|action_(?:start|end)|plugin)\||tools|[|｜]{1,2}DSML[|｜]{1,2} ?calls`;
const lastTokens = String.raw`\|(?:call|end|eo[mt]_id|eo[mt]|im_end|tool_response)\|?|/s|｜end▁of▁sentence｜|start_function_response`;

/** What stands around and between calls, and says nothing. */
export const wrapper = new RegExp(
  String.raw`</?(?:${callTag}|${otherTags})>|<(?:${lastTokens})>|<\|start\|>assistant|\[/?TOOL_(?:CALLS?|REQUEST)\]|\[END_TOOL_REQUEST\]|functools(?=\[)|\x60{3}(?:json|xml|tool_\w+)?|[,;]`,
  'iy',
);

/** The start of a template's own markup. What is here and cannot be read fails the turn. */
export const markupOpening = new RegExp(
  String.raw`<(?:${callTag}|${otherTags.replace('|tools|', '|')})[> ]|<tools>\s{0,8}\{|<function=|<${vendor}(?:invoke|function) name=|<use_mcp_tool>|` +
    String.raw`<\|(?:channel|start)\|>\w{1,12} to=|\[TOOL_(?:CALLS?|REQUEST)\]`,
  'iy',
);

/** The end of a template's own markup, at the end of a text. */
export const markupEnding = new RegExp(
  String.raw`<(?:/?${callTag}|/${vendor}(?:function|invoke|parameter)|\|call\|)>\s*$`,
  'i',
);

/** Call markup anywhere in a text. */
export const anyMarkup = new RegExp(
  String.raw`${markupOpening.source}|</${vendor}(?:tool_call|function|invoke)>|"(?:arguments|parameters)":`,
  'i',
);
