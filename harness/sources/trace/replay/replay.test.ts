import path from 'node:path';
import t from 'tap';
import { call, hold, refuse, say, think, together } from '../../../mock/script/replies.js';
import { exchange, handshake, HEADER, jsonLines, notice, turn } from '../../../testing/trace-files.js';
import { replay, runAlone } from '../testing/run-alone.js';
import { writeTrace } from '../write-trace.js';

const inScript = (tool, input) => call('exec', `await tools.${tool}(${JSON.stringify(input)});`);

const GOAL_REACHED = { ...inScript('goals__update_goal', { status: 'complete' }), usage: { input: 0, output: 0 } };

/** What the client saw in each chat, without the words. */
const outline = ({ transcript }) =>
  Object.values(transcript.chats).map((lane) =>
    lane.map(({ method, params, answer }) =>
      [
        method,
        params.item?.type,
        params.item?.status ?? params.turn?.status,
        params.delta,
        answer?.result.decision,
      ].join(' '),
    ),
  );

async function replaysAlike(t, body, options?) {
  const original = await runAlone({ body }, { baseline: true, native: options?.native });
  t.equal(original.failure, undefined);
  const file = path.join(t.testdir(), 'trace.jsonl');
  await writeTrace(file, original.sides.direct, 'A test.');
  const { verdict, failure, differences, sides } = await replay(file, options);
  const undeclared = differences.filter(({ reason }) => !reason);
  t.strictSame({ verdict, failure, undeclared }, { verdict: 'pass', failure: undefined, undeclared: [] });
  t.strictSame(sides.direct.replay.departures, []);
  t.strictSame(outline(sides.direct), outline(original.sides.direct));
}

t.test('reasoning, tools, approvals, a failure and a compaction come again as they were', (t) =>
  replaysAlike(t, async (app) => {
    const tools = [{ type: 'function', name: 'look_up', description: 'Looks.', inputSchema: { type: 'object' } }];
    const chat = await app.startChat({ tools, sandbox: 'read-only' });
    app.answerAll('item/tool/call', () => ({ success: true, contentItems: [{ type: 'inputText', text: 'Found.' }] }));
    app.answerAll('item/commandExecution/requestApproval', () => ({ decision: 'decline' }));
    app.answerAll('item/fileChange/requestApproval', () => ({ decision: 'accept' }));
    await chat.turn({
      replies: [
        together(think('Hm.', 'sealed'), say('Let me ', 'see.'), inScript('look_up', { word: 'a' })),
        inScript('exec_command', {
          cmd: 'touch x',
          sandbox_permissions: 'require_escalated',
          justification: 'Why not.',
        }),
        inScript('apply_patch', '*** Begin Patch\n*** Add File: a.txt\n+a\n*** End Patch'),
        say('Done.'),
      ],
    });
    await chat.turn({ replies: [refuse(400, { error: { message: 'No.' } })] });
    app.upstream.expect({ actions: [{ type: 'item', item: { type: 'compaction', encrypted_content: 'x' } }] });
    await chat.play('desktop/compact');
    await chat.turnEnd();
  }),
);

t.test('interleaved chats, a steer, an interrupt, a goal and a restart come again, through the adapter too', (t) =>
  replaysAlike(
    t,
    async (app) => {
      const [native, gateway] = [await app.startChat(), await app.startChat({ model: 'gw/alpha' })];
      const half = hold(say('Half', ' said'), 3);
      const first = await native.begin({ replies: [half] });
      await native.waitFor('item/agentMessage/delta');

      const dropped = hold(say('Dropped.'));
      const second = await gateway.begin({ replies: [dropped, say('Steered.')] });
      await app.upstream.reached(dropped);
      await gateway.play('desktop/steer', { turn: second.id, text: 'Wait.' });
      await second.finished();
      await native.play('desktop/interrupt', { turn: first.id });
      await first.finished();

      await app.restart();
      await native.resume();
      await native.waitFor('thread/goal/cleared');
      app.upstream.expect(say('Working.'), GOAL_REACHED, say('Reached.'));
      await native.play('desktop/goal');
      await native.turnEnd();
      await native.turnEnd();
    },
    {},
  ),
);

const traceFile = (t, entries) =>
  path.join(t.testdir({ 'trace.jsonl': jsonLines([HEADER, ...entries]) }), 'trace.jsonl');

t.test('a chat from before the recording gets a stand-in with its model and effort', async (t) => {
  const { verdict, sides } = await replay(
    traceFile(t, [
      ...handshake(),
      ...exchange(
        'thread/resume',
        { threadId: 'old', path: '/home/u/old.jsonl' },
        { model: 'gpt-6.1-sol', reasoningEffort: 'high' },
      ),
      ...turn('old', 'a', {}),
      ...turn('never-resumed', 'b', {}),
    ]),
  );
  t.equal(verdict, 'pass');
  t.match(sides.direct.transcript.upstream['<chat-1>'][1].body, {
    model: 'gpt-6.1-sol',
    reasoning: { effort: 'high' },
  });
  t.equal(sides.direct.transcript.upstream['<chat-2>'].length, 2);
  t.strictSame(
    sides.direct.replay.replacements.filter(({ what }) => what.includes('stand-in')).map(({ line }) => line),
    [4, 10],
  );
});

t.test("the provider's own events are played as they were", async (t) => {
  const item = { type: 'message', id: 'msg_1', role: 'assistant', phase: 'commentary' };
  const events = [
    { type: 'response.output_item.done', item: { ...item, content: [{ type: 'output_text', text: 'Exact.' }] } },
    {
      type: 'response.completed',
      response: { id: 'r', usage: { input_tokens: 70, output_tokens: 7, total_tokens: 77 } },
    },
  ];
  const { sides } = await replay(
    traceFile(t, [
      ...exchange('thread/start', {}, { thread: { id: 'c' } }),
      ...turn(
        'c',
        'a',
        {},
        { from: 'provider', request: 1, status: 200, turnId: 'a' },
        ...events.map((event) => ({ from: 'provider', request: 1, event })),
        notice('item/completed', { threadId: 'c', turnId: 'a', item: { type: 'agentMessage', text: 'Rebuilt.' } }),
      ),
    ]),
  );
  const lane = sides.direct.transcript.chats['<chat-1>'].map(({ params }) => params);
  t.match(lane.findLast(({ item }) => item).item, { text: 'Exact.', phase: 'commentary' });
  t.equal(lane.find(({ tokenUsage }) => tokenUsage).tokenUsage.last.totalTokens, 77);
});

t.test('a start that worked and is now refused fails, and a lesser request is only noted', async (t) => {
  const { verdict, failure, sides } = await replay(
    traceFile(t, [...exchange('thread/list', { sortKey: 'gone' }), ...exchange('thread/start', { sandbox: 'gone' })]),
  );
  t.equal(verdict, 'fail');
  t.match(failure.message, /^thread\/start on line 4 worked in the recording, and is now refused: .*gone/);
  t.strictSame(sides.direct.replay.departures, [{ line: 2, what: 'thread/list is refused, unlike in the recording.' }]);
});

t.test('an engine that comes and goes during the turn of another is replayed beside it', async (t) => {
  const extra = [HEADER, ...handshake(), ...exchange('thread/loaded/list', {})].map((entry) => ({
    ...entry,
    run: 'b',
  }));
  const main = [HEADER, ...exchange('thread/start', {}, { thread: { id: 'c' } }), ...turn('c', 'a', {}, ...extra)];
  const { verdict, sides } = await replay(
    traceFile(
      t,
      main.map((entry) => ({ run: 'a', ...entry })),
    ),
  );
  t.strictSame([verdict, sides.direct.replay.departures], ['pass', []]);
  t.strictSame(sides.direct.transcript.calls.at(-1).reply.result.data, []);
  t.equal(sides.direct.transcript.chats['<chat-1>'].at(-1).params.turn.status, 'completed');
});
