import { deepStrictEqual } from 'node:assert';
import fc from 'fast-check';
import t from 'tap';
import { Failure } from '../failure.js';
import { ToolMap } from '../tools/tool-map.js';
import { ModelText } from './model-text.js';
import { bare, hermes, json, marked, prose, qwen, tools, unclear } from './testing/answers.js';

const ls = ['exec_command', { cmd: 'ls', max: 5 }];

function read(deltas, map = () => tools) {
  const result = { text: '', reasoning: '', calls: [] };
  const model = new ModelText(map ?? undefined, {
    text: (delta) => (result.text += delta),
    reasoning: (delta, tags) => Object.assign(result, { reasoning: result.reasoning + delta, tags }),
  });
  for (const delta of [deltas].flat()) model.add(delta);
  try {
    result.calls = model.end().map((call) => [call.name, JSON.parse(call.arguments)]);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    result.failure = error.message;
  }
  return result;
}

t.test('an answer that is a call runs, and is not shown', async (t) => {
  for (const [form, text] of Object.entries({ ...marked, ...bare })) {
    const { text: shown, ...rest } = read(`\n${text}\n`);
    t.strictSame([shown.trim(), rest], ['', { reasoning: '', calls: [ls] }], form);
  }
});

t.test("a template's own markup runs after a preamble, and so do several calls", async (t) => {
  const preambles = [
    "I'll list the files:\n\n",
    'Die Datei fehlt.\n',
    'Let me check `a.txt`.',
    '我来看一下。',
    'It could be wrong. Let me see.\n',
    'Now the tests:\n',
  ];
  for (const [form, text] of Object.entries(marked)) {
    for (const preamble of preambles) {
      t.strictSame(read(preamble + text), { text: preamble, reasoning: '', calls: [ls] }, `${preamble} ${form}`);
    }
    t.strictSame(read(`${text}\n${text}`).calls, [ls, ls], `twice: ${form}`);
  }
  t.strictSame(read(`Let me look.\n${json}\n${json}`), { text: 'Let me look.\n', reasoning: '', calls: [ls, ls] });
  t.strictSame(read(`Let me look. ${json}`), { text: 'Let me look. ', reasoning: '', calls: [ls] });
  t.strictSame(read(`It said:\n\`\`\`\nno\n\`\`\`\n${'So it is. '.repeat(99)}Let me look.\n${qwen}`).calls, [ls]);
});

t.test('values keep their text, and take the types of the schema', async (t) => {
  const tagged = (key, value) => `<parameter=${key}>\n${value}\n</parameter>\n`;
  const cases = [
    [
      `<function=exec_command>${tagged('cmd', '42')}${tagged('login', 'False')}</function>`,
      { cmd: '42', login: false },
    ],
    [
      `<function=exec_command>${tagged('cmd', '  a\n</parameter> &lt;\n')}</function>`,
      { cmd: '  a\n</parameter> &lt;\n' },
    ],
    [
      String.raw`[exec_command(cmd='sed s/\/a\.b/\'c\'/', login=True)]`,
      { cmd: String.raw`sed s/\/a\.b/'c'/`, login: true },
    ],
    ['[exec_command(cmd="""a "b"\nc""")]', { cmd: 'a "b"\nc' }],
    [hermes.replace('"ls", "max": 5', String.raw`"\u00e9\/ </tool_call>\n"`), { cmd: 'é/ </tool_call>\n' }],
  ];
  for (const [text, given] of cases) t.strictSame(read(text).calls, [['exec_command', given]], text);
  t.strictSame(read('<tool_call>greet</tool_call>').calls, [['mcp__greeter__greet', {}]]);

  const model = new ModelText(() => tools, {});
  model.add(json.replace('5', '12345678901234567890'));
  t.match(model.end()[0].arguments, '12345678901234567890');
});

t.test('any JSON arguments arrive as they were written', async (t) => {
  const property = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), (given) => {
    const text = JSON.stringify({ name: 'exec_command', arguments: given });
    deepStrictEqual(read(text).calls, [['exec_command', JSON.parse(text).arguments]]);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test('an example stays text', async (t) => {
  for (const text of prose) t.strictSame(read(text), { text, reasoning: '', calls: [] }, text);
});

t.test('a call that is not plain fails, with its cause and the next step', async (t) => {
  for (const [text, cause] of unclear) {
    const { calls, failure = '' } = read(text);
    t.strictSame(calls, [], text);
    t.match(failure, new RegExp(`nothing was run, because [^.]*${cause}.*tool parser is off.*--jinja`), text);
  }
});

t.test('text stays text where no tool is declared', async (t) => {
  for (const map of [null, () => new ToolMap([])]) {
    for (const text of [json, hermes, '<tool_call>']) t.strictSame(read(text, map), { text, reasoning: '', calls: [] });
  }
});

const thoughts = {
  'DeepSeek R1 (vLLM deepseek_r1)': ['<think>', '</think>'],
  thinking: ['<thinking>', '</thinking>'],
  'EXAONE Deep': ['<thought>', '</thought>'],
  'gpt-oss on Bedrock': ['<reasoning>', '</reasoning>'],
  'Magistral (llama.cpp)': ['[THINK]', '[/THINK]'],
  'Seed (vLLM seed_oss)': ['<seed:think>', '</seed:think>'],
  'Kimi VL': ['◁think▷', '◁/think▷'],
  'Kimi K3 (vLLM kimi_k3)': ['<|open|>think<|sep|>', '<|close|>think<|sep|>'],
  'Gemma 4 (Ollama gemma4)': ['<|channel>thought', '<channel|>'],
  'Command R (vLLM cohere_command3)': ['<|START_THINKING|>', '<|END_THINKING|>'],
};
const analysis = '<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant';

t.test('reasoning is taken out of its tags, and a call in it never runs', async (t) => {
  for (const [form, tags] of Object.entries(thoughts)) {
    const [open, close] = tags;
    t.strictSame(read([...`${open}${hermes}${close}Hi`]), { text: 'Hi', reasoning: hermes, tags, calls: [] }, form);
    t.strictSame(read(`${open}Hm.${close}${json}`).calls, [ls], form);
    t.strictSame(read(`${open}Hm ${close.slice(0, -1)}`).reasoning, `Hm ${close.slice(0, -1)}`, form);
  }
  const harmony = { reasoning: 'Hm.', tags: ['<think>', '</think>'] };
  t.strictSame(read(`${analysis}<|channel|>final<|message|>Hi<|return|>`), { ...harmony, text: 'Hi', calls: [] });
  t.strictSame(read(analysis + marked['Harmony (llama.cpp)']), { ...harmony, text: '', calls: [ls] });
});

t.test('where the template opened the reasoning, the answer begins after the closing tag', async (t) => {
  t.strictSame(read('</think>Hi'), { text: 'Hi', reasoning: '', calls: [] });
  const text = 'I could, for example, list them:\n</think>\n\n';
  t.strictSame(read(text + json), { text, reasoning: '', calls: [ls] });
});

t.test('ordinary text is passed on at once, delta for delta', async (t) => {
  const deltas = ['Hello', ',', ' a', ' <', ' b', ' [', '1', ']', '.\n\n', '- x', '\n', '```', 'js', '\n', '{"', '<'];
  const seen = [];
  const model = new ModelText(() => tools, { text: (delta) => seen.push(delta) });
  for (const [index, delta] of deltas.entries()) {
    model.add(delta);
    t.strictSame(seen, deltas.slice(0, index + 1));
  }
});

t.test('what was held back is passed on in its own deltas, as soon as it cannot be a call', async (t) => {
  for (const deltas of [
    ['<', 'div', '>'],
    ['{"', 'name', '": "', 'Ada', '", "', 'age'],
    ['```', 'python'],
    ['ex', 'it'],
  ]) {
    const seen = [];
    const model = new ModelText(() => tools, { text: (delta) => seen.push(delta) });
    for (const delta of deltas) model.add(delta);
    t.strictSame(seen.join(''), deltas.join(''));
    if (deltas[0] !== '<') t.strictSame(seen, deltas);
  }
});

t.test('any split into deltas gives the same result', async (t) => {
  const whole = [...Object.values({ ...marked, ...bare }), ...prose, ...unclear.map(([text]) => text)];
  for (const text of whole) t.strictSame(read([...text]), read(text), text);

  const scraps = ['\n', ' ', '`', '```', '```json\n', '<', '[', '{', 'Let me see.', 'So:', 'x'.repeat(390), analysis];
  const piece = fc.oneof(
    fc.constantFrom(...whole),
    fc.constantFrom(...scraps, ...Object.values(thoughts).flat()),
    fc.tuple(fc.constantFrom(...whole), fc.nat(40)).map(([text, length]) => text.slice(0, length)),
  );
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });
  const property = fc.property(fc.array(piece, { maxLength: 4 }), sizes, (pieces, sizes) => {
    const text = pieces.join('');
    const deltas = [];
    for (let at = 0; at < text.length; at += deltas.at(-1).length) {
      deltas.push(text.slice(at, at + sizes[deltas.length % sizes.length]));
    }
    deepStrictEqual(read(deltas), read(text));
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 2000 }));
});
