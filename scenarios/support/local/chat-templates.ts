// One prompt format in the style of Qwen, written in each server's language. A server derives its parsers for calls
// and reasoning from the template.

export const TURN_START = '<|im_start|>';
export const TURN_END = '<|im_end|>';

/** How a model that was trained on these templates writes a call. */
export const toolCall = (name: string, input: object): string =>
  `<tool_call>\n{"name": "${name}", "arguments": ${JSON.stringify(input)}}\n</tool_call>`;

/** How the prompt ends when the last message is a result that ends with `text`. */
export const afterResult = (text: string): string => `${text}\n</tool_response>`;

const TOOLS = '\n\n# Tools\n\nYou may call these functions:\n<tools>';
const USAGE =
  '\n</tools>\n\nTo call one, reply:\n<tool_call>\n{"name": <function-name>, "arguments": <args-json-object>}\n</tool_call>';

/** For llama.cpp. */
export const JINJA_TEMPLATE = `{%- set lead = messages[0].role == 'system' %}
{%- if lead or tools %}{{ '<|im_start|>system\\n' }}
  {%- if lead %}{{ messages[0].content }}{% endif %}
  {%- if tools %}{{ '${TOOLS}' }}{% for tool in tools %}{{ '\\n' }}{{ tool | tojson }}{% endfor %}{{ '${USAGE}' }}{% endif %}
  {{- '<|im_end|>\\n' }}
{%- endif %}
{%- for m in messages %}{% if not (loop.first and lead) %}
  {%- if m.role == 'tool' %}{{ '<|im_start|>user\\n<tool_response>\\n' + m.content + '\\n</tool_response>' }}
  {%- else %}{{ '<|im_start|>' + m.role + '\\n' }}
    {%- if m.reasoning_content %}{{ '<think>\\n' + m.reasoning_content + '\\n</think>\\n\\n' }}{% endif %}
    {{- m.content or '' }}
    {%- for c in m.tool_calls or [] %}{{ '<tool_call>\\n{"name": "' + c.function.name + '", "arguments": ' }}
      {{- c.function.arguments if c.function.arguments is string else c.function.arguments | tojson }}
      {{- '}\\n</tool_call>' }}
    {%- endfor %}
  {%- endif %}{{ '<|im_end|>\\n' }}
{%- endif %}{% endfor %}
{%- if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}{% endif %}`;

/** For Ollama. */
export const GO_TEMPLATE = `<|im_start|>system
{{ .System }}{{ if .Tools }}${TOOLS}{{ range .Tools }}
{{ json . }}{{ end }}${USAGE}{{ end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "tool" }}<|im_start|>user
<tool_response>
{{ .Content }}
</tool_response><|im_end|>
{{ else if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ if .Thinking }}<think>{{ .Thinking }}</think>{{ end }}{{ .Content }}
{{- if .ToolCalls }}{{ range .ToolCalls }}<tool_call>
{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
</tool_call>{{ end }}{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
`;
