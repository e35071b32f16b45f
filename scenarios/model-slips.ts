import { type App, call, type Chat, expect, type Reply, say, scenario, together } from '../harness/index.js';
import { everyProvider, NO_TWIN, PROVIDER_TYPES } from './support/every-provider.js';

const FENCE = '```';

const options = {
  adapterOnly: NO_TWIN,
  config: { providers: everyProvider() },
  files: { 'work/a.txt': 'one\ntwo\nthree\n' },
};

/** A command that leaves its word in `ran.txt` each time that it runs. */
const command = (word: string): { cmd: string; login: boolean } => ({ cmd: `echo ${word} >> ran.txt`, login: false });
const asJson = (word: string, name = 'exec_command'): string => JSON.stringify({ name, arguments: command(word) });
const asQwen = (word: string): string =>
  `<function=exec_command>\n<parameter=cmd>\n${command(word).cmd}\n</parameter>\n` +
  '<parameter=login>\nFalse\n</parameter>\n</function>';

/** Says a text in pieces that end in the middle of its tags. */
const write = (text: string): Reply => say(...(text.match(/.{1,5}/gsu) ?? []));

const misnamed = (reply: Reply, name: string): Reply => ({
  ...reply,
  edit: (events) => events.map((event) => event.replace(/"name":"(exec_command|apply_patch)"/, `"name":"${name}"`)),
});

export default scenario('model-slips', 'What a model plainly meant is done, and nothing else is.', (test) => {
  for (const type of PROVIDER_TYPES.filter((one) => one !== 'codex')) {
    test(`${type}: calls written as text run, as do misnamed calls and wrapped patches`, options, async (app) => {
      const chat = await app.startChat({ model: `${type}/model`, sandbox: 'danger-full-access' });
      await writeCalls(app, chat);
      await writeUnclearCalls(chat);
      await misnameCalls(chat);
      expect(await app.home.read('work/ran.txt')).toBe('json\nqwen\nnamed\n');
      await wrapPatches(app, chat);
    });
  }

  const native = { adapterOnly: 'The engine alone refuses these calls.', files: options.files };
  test("a provider that takes Codex's own tools has its names and patches mended too", native, async (app) => {
    const chat = await app.startChat({ model: 'gw/alpha', sandbox: 'danger-full-access' });
    await misnameCalls(chat);
    expect(await app.home.read('work/ran.txt')).toBe('named\n');
    await wrapPatches(app, chat);
  });
});

async function writeCalls(app: App, chat: Chat): Promise<void> {
  const example = `A call looks like this:\n\n${FENCE}json\n${asJson('fenced')}\n${FENCE}\n\nQwen writes ${asQwen('prose')}`;
  const { status, items, requests } = await chat.turn({
    replies: [
      write(`<thinking>A file first.</thinking>${asJson('json')}`),
      write(`I'll add a line.${asQwen('qwen')}`),
      write(example),
    ],
  });
  expect(status).toBe('completed');
  expect(await app.home.read('work/ran.txt')).toBe('json\nqwen\n');
  expect(requests[2]?.results).toHaveLength(2);
  expect(items).toContainEqual(expect.objectContaining({ type: 'reasoning', summary: ['A file first.'] }));
  const answers = items.flatMap((item) => (item.type === 'agentMessage' ? [item.text] : []));
  expect(answers).toEqual(["I'll add a line.", example]);
  const deltas = chat.seen('item/agentMessage/delta').map(({ delta }) => delta);
  expect(deltas.join('')).toBe(answers.join(''));
}

async function writeUnclearCalls(chat: Chat): Promise<void> {
  const unknown = `<tool_call>${asJson('first')}</tool_call><tool_call>${asJson('unknown', 'bash')}</tool_call>`;
  for (const text of [unknown, asQwen('broken').slice(0, -20)]) {
    const { status, error } = await chat.turn({ replies: [write(text)] });
    expect(status).toBe('failed');
    expect(error?.message).toMatch(/nothing was run.*tool parser is off/);
  }
}

async function misnameCalls(chat: Chat): Promise<void> {
  const { status, requests } = await chat.turn({
    replies: [
      misnamed(call('exec_command', command('named')), 'functions.exec_command<|channel|>commentary'),
      misnamed(call('exec_command', command('nameless')), 'functions.no_such_tool:0'),
      say('Done.'),
    ],
  });
  expect(status).toBe('completed');
  expect(requests[2]?.results.at(-1)).toContain('unsupported call: no_such_tool');
}

async function wrapPatches(app: App, chat: Chat): Promise<void> {
  const adding = (file: string): string => `*** Begin Patch\n*** Add File: ${file}\n+new\n*** End Patch`;
  const patches = {
    'stars.txt': adding('stars.txt').replaceAll('Patch', 'Patch ***'),
    'fence.txt': `${FENCE}diff\n${adding('fence.txt')}\n${FENCE}`,
    'heredoc.txt': `apply_patch <<'EOF'\n${adding('heredoc.txt')}\nEOF`,
    'argv.txt': JSON.stringify({ command: ['apply_patch', adding('argv.txt')] }),
    'api.txt': JSON.stringify({ operation: { type: 'create_file', path: 'api.txt', diff: '+new\n' } }),
  };
  const diff = 'diff --git a/a.txt b/a.txt\n--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n';
  const cutShort = '*** Begin Patch ***\n*** Add File: a.txt\n+half';
  const { status, requests } = await chat.turn({
    replies: [
      together(...Object.values(patches).map((patch) => call('apply_patch', patch))),
      misnamed(call('apply_patch', diff), 'functions.apply_patch'),
      call('apply_patch', cutShort),
      say('Done.'),
    ],
  });
  expect(status).toBe('completed');
  for (const file of Object.keys(patches)) expect(await app.home.read(`work/${file}`)).toBe('new\n');
  expect(await app.home.read('work/a.txt')).toBe('one\n2\nthree\n');
  expect(requests[3]?.results.at(-1)).toContain('invalid patch');
}
