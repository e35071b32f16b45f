import type { JsonObject } from '../../base/json.js';

/** A request such as Codex sends, and the answer that the mock gives to it. */
export interface Workload {
  name: string;
  request: JsonObject;
  deltas: string[];
}

/** Ends each request, so that the mock can tell that all of it came. */
export const LAST_WORDS = 'Now say what you found.';

export function workloads(quick: boolean): Record<'request' | 'history' | 'answer' | 'parallel', Workload> {
  return {
    request: { name: 'a 40 KB request', request: request(0), deltas: words(20) },
    history: history(quick ? 0.1 : 1),
    answer: longAnswer(quick ? 1000 : 10_000),
    parallel: { name: 'a 40 KB request and 200 deltas', request: request(0), deltas: words(200) },
  };
}

export function history(megabytes: number): Workload {
  return { name: `a ${megabytes} MB history`, request: request(240 * megabytes), deltas: words(20) };
}

export function longAnswer(deltas: number): Workload {
  return { name: `an answer of ${deltas.toLocaleString('en')} deltas`, request: request(0), deltas: words(deltas) };
}

function request(steps: number): JsonObject {
  const calls = Array.from({ length: steps }, (_, step) => [
    { type: 'function_call', call_id: `call_${step}`, name: 'tool_0', arguments: `{"option_0":"cat ${step}.ts"}` },
    { type: 'function_call_output', call_id: `call_${step}`, output: code(3500) },
  ]);
  return {
    stream: true,
    store: false,
    tools: Array.from({ length: 20 }, (_, index) => tool(index)),
    tool_choice: 'auto',
    input: [message('developer', code(16_000)), message('user', 'Read.'), ...calls.flat(), message('user', LAST_WORDS)],
  };
}

function tool(index: number): JsonObject {
  const options = Array.from({ length: 5 }, (_, n) => [`option_${n}`, { type: 'string', description: code(70) }]);
  const parameters = { type: 'object', properties: Object.fromEntries(options) as JsonObject, required: ['option_0'] };
  return { type: 'function', name: `tool_${index}`, description: code(350), strict: false, parameters };
}

const message = (role: string, text: string): JsonObject => ({
  type: 'message',
  role,
  content: [{ type: 'input_text', text }],
});

const words = (count: number): string[] => Array.from({ length: count }, (_, index) => `word${index} `);

/** Like real source, it has quotes and line breaks to escape, and a few characters beyond ASCII. */
const code = (length: number): string =>
  ''.padEnd(
    length,
    'export function greet(name) {\n  // Greets a user — once.\n  return format("Hello, %s", name);\n}\n',
  );
