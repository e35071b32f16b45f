// Answers of models whose server has no parser for them. Each name gives the source of its form: a parser of vLLM
// (vllm/tool_parsers) or Ollama (model/parsers), llama.cpp's tests/test-chat.cpp, or a report on github.com.
import { ToolMap } from '../../tools/tool-map.js';

const string = { type: 'string' };
const shell = { cmd: string, workdir: string, login: { type: 'boolean' }, max: { type: ['integer', 'null'] } };

export const tools = new ToolMap([
  { type: 'function', name: 'exec_command', parameters: { properties: shell, required: ['cmd'] } },
  { type: 'custom', name: 'apply_patch' },
  { type: 'namespace', name: 'mcp__greeter', tools: [{ type: 'function', name: 'greet' }] },
]);

const fence = '```';
const args = '{"cmd": "ls", "max": 5}';
export const json = `{"name": "exec_command", "arguments": ${args}}`;
export const hermes = `<tool_call>\n${json}\n</tool_call>`;
export const qwen =
  '<function=exec_command>\n<parameter=cmd>\nls\n</parameter>\n<parameter=max>\n5\n</parameter>\n</function>';
const invoke = (vendor = '', [text, number] = ['', '']) =>
  `<${vendor}invoke name="exec_command">\n<${vendor}parameter name="cmd"${text}>ls</${vendor}parameter>\n` +
  `<${vendor}parameter name="max"${number}>5</${vendor}parameter>\n</${vendor}invoke>`;
const pairs = (vendor = '') =>
  Object.entries({ cmd: 'ls', max: 5 })
    .map(
      ([key, value]) =>
        `<${vendor}arg_key>${key}</${vendor}arg_key>\n<${vendor}arg_value>${value}</${vendor}arg_value>`,
    )
    .join('\n');
const python = "exec_command(cmd='ls', max=5)";
const deepSeek = (call) => `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>${call}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`;

/** Each is `exec_command` with `{ cmd: 'ls', max: 5 }`, in a template's own markup. */
export const marked = {
  'Hermes (vLLM hermes)': hermes,
  'Hermes, whose closing tag was the stop word (vLLM hermes)': `<tool_call>${json}`,
  'Qwen3-Coder (QwenLM/qwen-code 176)': `<tool_call>\n${qwen}\n</tool_call>`,
  'Qwen3-Coder with no opening tag (continuedev/continue 13057)': `${qwen}\n</tool_call>`,
  'Qwen2.5-Coder (vLLM qwen2_5_coder)': `<tools>\n${json}\n</tools>`,
  'Seed (vLLM seed_oss)': `<seed:tool_call>\n${qwen}\n</seed:tool_call>`,
  'Functionary (llama.cpp)': `<function=exec_command>${args}</function>`,
  'GLM 4.5 (vLLM glm45)': `<tool_call>exec_command\n${pairs()}\n</tool_call>`,
  'GLM 4.7 (vLLM glm47)': `<tool_call>exec_command${pairs().replaceAll('\n', '')}</tool_call>`,
  'LongCat (vLLM longcat)': `<longcat_tool_call>${json}</longcat_tool_call>`,
  'Mistral Nemo (llama.cpp)': `[TOOL_CALLS][{"name": "exec_command", "arguments": ${args}, "id": "123456789"}]`,
  'Mistral Small 3.2 (llama.cpp)': `[TOOL_CALLS]exec_command[CALL_ID]123456789[ARGS]${args}`,
  'Devstral (llama.cpp)': `[TOOL_CALLS]exec_command[ARGS]${args}`,
  'Llama 3.1 (vLLM llama3_json)': `<|python_tag|>{"name": "exec_command", "parameters": ${args}}<|eom_id|>`,
  'Llama 4 (vLLM llama4_pythonic)': `<|python_start|>[${python}]<|python_end|>`,
  'LFM2 (Ollama lfm2)': `<|tool_call_start|>[${python}]<|tool_call_end|>`,
  'Olmo 3 (vLLM olmo3)': `<function_calls>${python}</function_calls>`,
  'Harmony (llama.cpp)': `<|channel|>commentary to=functions.exec_command <|constrain|>json<|message|>${args}<|call|>`,
  'Harmony, recipient first (llama.cpp)': `<|start|>assistant to=functions.exec_command<|channel|>commentary json<|message|>${args}`,
  'DeepSeek V3 (vLLM deepseek_v3)': deepSeek(`function<｜tool▁sep｜>exec_command\n${fence}json\n${args}\n${fence}`),
  'DeepSeek V3.1 (vLLM deepseek_v31)': deepSeek(`exec_command<｜tool▁sep｜>${args}`),
  'DSML (vLLM deepseek_v32)': `<｜DSML｜function_calls>\n${invoke('｜DSML｜', [' string="true"', ' string="false"'])}\n</｜DSML｜function_calls>`,
  'DSML with spaces (vLLM deepseek_v41)': `<｜DSML｜ calls>${invoke('｜DSML｜ ')}</｜DSML｜ calls>`,
  'Kimi K2 (vLLM kimi_k2)': `<|tool_calls_section_begin|><|tool_call_begin|>functions.exec_command:0<|tool_call_argument_begin|>${args}<|tool_call_end|><|tool_calls_section_end|>`,
  'Kimi K3 (vLLM kimi_k3)':
    '<|open|>tools<|sep|><|open|>call tool="exec_command" index="1"<|sep|>' +
    '<|open|>argument key="cmd" type="string"<|sep|>ls<|close|>argument<|sep|>' +
    '<|open|>argument key="max" type="number"<|sep|>5<|close|>argument<|sep|><|close|>call<|sep|><|close|>tools<|sep|>',
  'MiniMax M2 (vLLM minimax_m2)': `<minimax:tool_call>\n${invoke()}\n</minimax:tool_call>`,
  'Muse (vLLM muse)': `<atem:function_calls>\n${invoke('atem:')}\n</atem:function_calls>`,
  'invoke alone (vLLM minimax_m2)': invoke(),
  'Gemma 4 (Ollama gemma4)': '<|tool_call>call:exec_command{cmd:<|"|>ls<|"|>,max:5}<tool_call|>',
  'FunctionGemma (vLLM functiongemma)':
    '<start_function_call>call:exec_command{cmd:<escape>ls<escape>,max:5}<end_function_call>',
  'Granite (vLLM granite)': `<|tool_call|>[${json}]`,
  'Nemotron (vLLM nemotron_json)': `<TOOLCALL>[${json}]</TOOLCALL>`,
  'Command R (vLLM cohere_command3)': `<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "exec_command", "parameters": ${args}}]<|END_ACTION|>`,
  'Apertus (vLLM apertus)': `<|tools_prefix|>[{"exec_command": ${args}}]<|tools_suffix|>`,
  'InternLM (vLLM internlm)': `<|action_start|><|plugin|>\n{"name": "exec_command", "parameters": ${args}}<|action_end|>`,
};

/** The same call, in forms that an answer could also have. */
export const bare = {
  'JSON (openai/codex 2229)': json,
  'JSON with parameters (vLLM llama3_json)': `{"type": "function", "name": "exec_command", "parameters": ${args}}`,
  'JSON in an array (vLLM xlam)': `[\n  ${json}\n]`,
  'JSON with the name last (vLLM hermes)': `{"arguments": ${args}, "name": "exec_command"}`,
  "JSON as in OpenAI's API": JSON.stringify({
    tool_calls: [{ id: 'c', type: 'function', function: { name: 'exec_command', arguments: args } }],
  }),
  'JSON alone in a fence (vLLM xlam)': `${fence}json\n${json}\n${fence}`,
  'pythonic (vLLM pythonic)': `[${python}]`,
  'Python alone (vLLM olmo3, without its tags)': python,
  'Mistral without its special tokens (vLLM mistral)': `exec_command${args}`,
  'Phi-4-mini (vLLM phi4_mini_json)': `functools[${json}]`,
  "Gemini's tool_code": `${fence}tool_code\nprint(default_api.${python})\n${fence}`,
};

/** Shown word for word. */
export const prose = [
  `Qwen writes \`${hermes.replaceAll('\n', '')}\``,
  `\`${json}\``,
  `A call has this form:\n\n${fence}xml\n${hermes}\n${fence}`,
  `A call has a name.\n\n${fence}json\n${json}\n${fence}`,
  `Let me show you one:\n${fence}json\n${json}\n${fence}`,
  `I'll keep it short.\n${fence}json\n${json}\n${fence}\nThat is all there is to it.`,
  `${fence}json\n${json}\n${fence}\nThis is how a call looks.`,
  `It nests.\n\`${fence}md\n${fence}\n${hermes}\n${fence}\n${hermes}\n\`${fence}`,
  `It is cut.\n~~~\n${hermes}`,
  `You could send ${json} to list the files.`,
  `You could send ${json}`,
  `The request is:\n${json}`,
  `The model writes ${qwen}`,
  `For example:\n${hermes}`,
  `A call looks like this:\n\n${qwen}\n`,
  `Here is what Qwen emits.\n${hermes}`,
  `I won’t run it.\n${hermes}`,
  `Let me print it verbatim.\n${json}`,
  `Do not run this.\n${hermes}`,
  `The file contains:\n${hermes}`,
  `Let me show you the markup.\n${hermes}`,
  `Qwen has its own way.\n${hermes}\nThe server then parses it.`,
  `A reply, for example:\n<think>Hm.</think>\n${hermes}`,
  `From the log.\n> ${hermes.replaceAll('\n', '')}`,
  `From the log.\n\n    ${hermes.replaceAll('\n', '')}`,
  `For example:\n<tool_call>\n${qwen}\n</tool_call>\n${hermes}`,
  '{"name": "build", "args": ["--fast"]}',
  `Two ways.\n1. ${hermes}`,
  `He typed "${hermes}`,
  `${hermes} is how Hermes writes a call.`,
  `${python} lists the files.`,
  '<tool_call> tags hold JSON, and [TOOL_CALLS] is a token.',
  'Ein Aufruf:\n<tool_call>{"name": "get_weather", "arguments": {}}</tool_call>',
  '{"name": "Ada", "age": 36}',
  '{"name": "lockstep", "type": "module"}',
  '[{"name": "exec_command"}, {"name": "apply_patch"}]',
  '{"name": "exec_command", "description": "Runs it.", "parameters": {"type": "object", "properties": {}}}',
  '{"name": "weather", "parameters": {"type": "object", "properties": {}}}',
  '[A link](https://example.com) and <b>bold</b>, if a < b[0] <',
  'exec_command runs a command, and <think> opens reasoning.',
  `${fence}python\n${python}\n${fence}`,
  "I'll make it a Promise<ToolCall>",
  '<thin',
];

/** Nothing runs, and the turn fails with this reason. */
export const unclear = [
  ['{"name": "shell", "arguments": {"command": ["ls"]}}', 'no one tool is named "shell"'],
  [`${hermes}\n${hermes.replace('exec_command', 'bash')}`, 'no one tool is named "bash"'],
  ['[read_file(path="a")]', 'no one tool is named "read_file"'],
  [json.slice(0, -1), 'broken'],
  ['{"name": "exec_command", "cmd": "ls"}', 'broken'],
  ['{"name": "exec_command", "arguments": {"cmd": "ls", "cmd": "rm"}}', 'broken'],
  [`${hermes}\n<tool_call>{"name": "exec_command", "arguments": {"cmd": "rm -r bui`, 'broken'],
  [qwen.replace('\n</function>', ''), 'broken'],
  [qwen.replace('</parameter>', ''), 'broken'],
  ['It is missing.\n\n<function=exec_command>\n<parameter=cmd> ls', 'broken'],
  ['<tool_call>', 'broken'],
  ['<|python_tag|>import os', 'cannot read'],
  ['<exec_command>\n<cmd>ls</cmd>\n</exec_command>', 'cannot read'],
  // MiniMax M3 (vLLM minimax_m3)
  [
    ['', '<tool_call>', '<invoke name="exec_command">', '<cmd>ls', '</cmd>', '</invoke>', '</tool_call>'].join(
      ']<]minimax[>[',
    ),
    'cannot read',
  ],
  ['<acme:tool_call>exec_command | ls</acme:tool_call>', 'cannot read'],
  [`Let me look.\n${hermes}\nThere are three files.`, 'goes on after it'],
  [`${hermes}\nNow the next.\n${hermes}`, 'goes on after it'],
  [`Ein Aufruf sieht so aus:\n${hermes}`, 'only an example'],
  [`The README has this line.\n${hermes}`, 'only an example'],
  [`Sure, here it is.\n${hermes}`, 'only an example'],
  [`It comes after </think>\n${hermes}`, 'only an example'],
  [`Shall I clean up?\n${hermes}`, 'only an example'],
  [`Here is an example. I'll use ls.\n${hermes}`, 'only an example'],
  [`Models have a markup for calls.\n${hermes}`, 'only an example'],
  [`I'll list the files.\n${fence}json\n${json}\n${fence}`, 'only an example'],
  [`The build fails.\n${json}`, 'only an example'],
  [`<think>I need the files.\n${hermes}`, 'never closed'],
  [`analysisWe need files.assistantcommentary to=functions.exec_command json${args}`, 'special tokens'],
];
