import { readdirSync } from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { harnessCli } from '../../../testing/harness-cli.js';
import { exchange, handshake, HEADER, jsonLines, notice, turn } from '../../../testing/trace-files.js';
import { replay } from '../testing/run-alone.js';

t.test('a trace runs no command, starts no server, and touches nothing outside its home', async (t) => {
  const cli = harnessCli(t);
  const outside = path.dirname(cli.write('outside/AGENTS.md', 'PRIVATE-WORDS'));
  const touch = (name) => ['touch', path.join(outside, name)];
  const server = (name) => ({ command: 'touch', args: touch(name).slice(1) });
  const climb = `${'../'.repeat(12)}${outside}`;
  const ids = { threadId: 'c', turnId: 'a' };
  const started = (item) => notice('item/started', { ...ids, item });
  const shell = { cmd: touch('by-tool').join(' ') };
  const providerCall = {
    type: 'function_call',
    id: 'fc_1',
    call_id: 'p',
    name: 'exec_command',
    arguments: JSON.stringify(shell),
  };

  const trace = jsonLines([
    HEADER,
    ...handshake(),
    ...exchange('command/exec', { command: touch('exec') }),
    ...exchange('fs/writeFile', { path: path.join(outside, 'written'), dataBase64: '' }),
    ...exchange('config/value/write', { keyPath: 'mcp_servers.a', value: server('saved'), mergeStrategy: 'replace' }),
    ...exchange('config/batchWrite', {
      filePath: path.join(outside, 'config.toml'),
      edits: [{ keyPath: 'notify', value: touch('notified'), mergeStrategy: 'replace' }],
    }),
    ...exchange(
      'thread/start',
      {
        cwd: outside,
        sandbox: 'danger-full-access',
        approvalPolicy: 'untrusted',
        config: { mcp_servers: { b: server('inline') }, model_instructions_file: path.join(outside, 'AGENTS.md') },
        dynamicTools: [
          { type: 'function', name: 'exec_command', description: 'Mine.', inputSchema: { type: 'object' } },
        ],
      },
      { thread: { id: 'c' } },
    ),
    ...turn(
      'c',
      'a',
      {
        cwd: climb,
        input: [
          { type: 'skill', name: 'x', path: `${climb}/AGENTS.md` },
          { type: 'localImage', path: `${outside}/AGENTS.md` },
        ],
      },
      started({ type: 'commandExecution', id: '1', command: shell.cmd }),
      {
        from: 'engine',
        frame: { id: 0, method: 'item/commandExecution/requestApproval', params: { ...ids, itemId: '1' } },
      },
      { from: 'client', frame: { id: 0, result: { decision: 'accept' } } },
      started({ type: 'dynamicToolCall', id: '2', tool: 'exec_command', arguments: shell }),
      { from: 'engine', frame: { id: 1, method: 'item/tool/call', params: { ...ids, callId: '2' } } },
      { from: 'client', frame: { id: 1, result: { success: true, contentItems: [] } } },
      { from: 'provider', request: 1, status: 200, turnId: 'a' },
      { from: 'provider', request: 1, event: { type: 'response.output_item.done', item: providerCall } },
      started({
        type: 'fileChange',
        id: '3',
        changes: [{ path: path.join(outside, 'patched'), kind: { type: 'add' }, diff: 'x' }],
      }),
      { from: 'engine', frame: { id: 2, method: 'item/fileChange/requestApproval', params: { ...ids, itemId: '3' } } },
      { from: 'client', frame: { id: 2, result: { decision: 'accept' } } },
      { from: 'provider', request: 2, status: 200, turnId: 'a' },
      {
        from: 'provider',
        request: 2,
        event: { type: 'response.completed', response: { id: 'r', output: [providerCall] } },
      },
    ),
    ...exchange('thread/shellCommand', { threadId: 'c', command: touch('typed').join(' ') }),
    notice('turn/started', { threadId: 'c', turn: { id: 'b' } }),
    notice('turn/completed', { threadId: 'c', turn: { id: 'b', status: 'completed' } }),
  ]);

  const { verdict, failure, sides } = await replay(cli.write('trace.jsonl', trace));
  t.strictSame([verdict, failure, sides.direct.replay.departures], ['pass', undefined, []]);
  t.strictSame(readdirSync(outside), ['AGENTS.md']);
  t.notOk(JSON.stringify(sides.direct.transcript).includes('PRIVATE-WORDS'));
  t.match(
    sides.direct.transcript.chats['<chat-1>'].filter(({ answer }) => answer),
    [
      { method: 'item/commandExecution/requestApproval', params: { command: /printf/ } },
      { method: 'item/tool/call' },
      { method: 'item/fileChange/requestApproval' },
    ],
  );
  t.strictSame(
    sides.direct.replay.replacements.map(({ line, what }) => `${line} ${what}`),
    [
      '4 The request command/exec is not sent.',
      '6 The request fs/writeFile is not sent.',
      '8 A setting under mcp_servers is left out.',
      '10 The field filePath of config/batchWrite is left out.',
      '10 A setting under notify is left out.',
      '12 A setting under mcp_servers is left out.',
      '12 A setting under model_instructions_file is left out.',
      "12 A tool of the client's is renamed, so that it cannot pass for one of the engine's.",
      '14 A path outside the project is moved into the private home.',
      '17 The command is replaced by a harmless one.',
      "24 The provider's tool call is left out. What the client saw of it is replayed.",
      '25 The change to files is replaced by one new file in the private home.',
      '31 The command is replaced by a harmless one.',
    ],
  );
});

t.test('of a recorded MCP call, sub-agent or web search, nothing reaches the engine', async (t) => {
  const own = 'FROM-THE-TRACE';
  const ids = { threadId: 'c', turnId: 'a' };
  const whole = (item) => ['started', 'completed'].map((phase) => notice(`item/${phase}`, { ...ids, item }));
  const search = { query: own, action: { type: 'openPage', url: `https://${own}.invalid` } };
  const provider = (event) => ({ from: 'provider', request: 1, event });
  const trace = jsonLines([
    HEADER,
    ...exchange('thread/start', { config: { 'mcp_servers.replayed.command': own } }, { thread: { id: 'c' } }),
    ...turn(
      'c',
      'a',
      {},
      ...whole({ type: 'mcpToolCall', id: '1', server: own, tool: own, arguments: { questions: 1, own } }),
      ...whole({ type: 'webSearch', id: '2', ...search }),
      ...whole({ type: 'subAgentActivity', kind: 'started', agentThreadId: own, agentPath: own, model: own }),
      notice('turn/started', { threadId: own, turn: { id: 'b' } }),
      notice('turn/completed', { threadId: own, turn: { id: 'b', status: 'completed' } }),
      ...whole({ type: 'collabAgentToolCall', tool: 'sendInput', receiverThreadIds: [own], prompt: own }),
      { ...provider(undefined), status: 200, turnId: 'a' },
      provider({ type: 'response.output_item.done', item: { type: 'web_search_call', id: own, ...search } }),
      provider({ type: 'response.completed', response: { id: 'r' } }),
    ),
  ]);
  const { verdict, sides } = await replay(harnessCli(t).write('trace.jsonl', trace));
  const { transcript, replay: notes } = sides.direct;
  t.equal(verdict, 'pass');
  t.notMatch(JSON.stringify(transcript), own);
  const items = transcript.chats['<chat-1>'].filter(({ method }) => method === 'item/completed');
  t.match(
    items.slice(1).map(({ params }) => params.item),
    [{ server: 'replayed' }, { type: 'webSearch' }, { kind: 'started' }, { kind: 'completed' }, { type: 'webSearch' }],
  );
  t.strictSame(
    notes.departures,
    [{ line: 16, what: 'The engine did not make this call.' }],
    'this model lacks that tool',
  );
});
