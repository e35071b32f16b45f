import { readFileSync } from 'node:fs';
import t from 'tap';
import { deferred } from '../../../base/deferred.js';
import { packagePath } from '../../../base/paths.js';
import { call, hold, say, think, together } from '../../../mock/script/replies.js';
import { harnessCli } from '../../../testing/harness-cli.js';
import { searchHandler } from '../plan/web-search.js';
import { recorder, replay, runAlone } from '../testing/run-alone.js';

const message = 'Feed the quokka.';
const inScript = (tool, input = {}) => call('exec', `await tools.${tool}(${JSON.stringify(input)});`);

/** For each chat, the calls, the questions with their answers, and the ends of turns. */
const outline = ({ transcript }) =>
  Object.values(transcript.chats).map((lane) =>
    lane.flatMap(({ method, params: { item, turn, mode }, answer }) => {
      if (answer) return `${method} ${mode} ${answer.result.action}`;
      if (method === 'turn/completed') return `turn ${turn.status}`;
      if (method !== 'item/completed' || /Message|reasoning/.test(item.type) || item.kind === 'completed') return [];
      const tool = item.type === 'mcpToolCall' ? '' : item.tool;
      return [item.type, tool, item.kind, item.status, item.model, item.reasoningEffort].filter(Boolean).join(' ');
    }),
  );

/** Records a session with `harness record`, replays it directly and through the adapter, and gives the replacements. */
async function recordAndReplay(t, session) {
  const cli = harnessCli(t);
  const trace = cli.at('trace.jsonl');
  const recorded = await runAlone({ adapterOnly: 'It is recorded.', ...session }, { adapter: recorder(cli, trace) });
  t.equal(recorded.failure, undefined);
  t.notMatch(readFileSync(trace, 'utf8'), /quokka|greet/i);

  const { verdict, kind, failure, differences, sides } = await replay(trace, {});
  t.strictSame(
    { verdict, kind, failure, differences, departures: sides.direct.replay.departures },
    { verdict: 'pass', kind: 'compared', failure: undefined, differences: [], departures: [] },
  );
  t.strictSame(outline(sides.direct), outline(recorded.sides.adapter));
  return [...new Set(sides.direct.replay.replacements.map(({ what }) => what))];
}

/** Answers the parent's model and its sub-agents' from a list each. An entry may be a function, which may wait. */
function playModels(app, parent, own, others) {
  app.upstream.script.improviser = async ({ threadId }) => {
    const next = (threadId === parent.id ? own : others).shift();
    return typeof next === 'function' ? next() : next;
  };
  return parent.turn({ replies: [] });
}

const afterWait = (parent, reply) => async () => {
  await parent.waitFor('item/started', ({ item }) => item.tool === 'wait');
  return reply;
};

t.test('MCP calls come again with their approvals and questions, and so do both kinds of web search', async (t) => {
  const greeter = (approval) => ({
    command: process.execPath,
    args: [packagePath('dist/scenarios/support/mcp-server.js'), 'Quokka'],
    default_tools_approval_mode: approval,
    required: true,
  });
  const hosted = { type: 'web_search_call', id: 'ws_1', action: { type: 'search', query: message } };
  const notes = await recordAndReplay(t, {
    codexConfig: { mcp_servers: { free: greeter('approve'), guarded: greeter('prompt') } },
    body: async (app) => {
      app.upstream.use(searchHandler);
      const actions = ['accept', 'accept', 'cancel', 'decline'];
      app.answerAll('mcpServer/elicitation/request', () => ({
        action: actions.shift(),
        content: { quokka: 'Quokka' },
      }));
      await (
        await app.startChat()
      ).turn({
        replies: [
          inScript('mcp__free__greet'),
          inScript('mcp__guarded__greet'),
          inScript('mcp__guarded__greet'),
          inScript('web__run', { search_query: [{ q: message }] }),
          together({ actions: [{ type: 'item', item: hosted }] }, say('Done.')),
        ],
      });
    },
  });
  t.strictSame(notes, [
    'The MCP call is replaced by one to a server that does nothing.',
    'The web search is replaced by one that finds nothing.',
  ]);
});

t.test('a sub-agent is spawned, works, is waited for, gets a message and a task, and is interrupted', async (t) => {
  const notes = await recordAndReplay(t, {
    body: async (app) => {
      const parent = await app.startChat();
      const [target, asked] = ['quokka', deferred()];
      const spawn = {
        task_name: target,
        message,
        fork_turns: 'none',
        model: app.native.other,
        reasoning_effort: 'high',
      };
      await playModels(
        app,
        parent,
        [
          call('spawn_agent', spawn),
          together(think('Hm.', 'sealed'), call('wait_agent')),
          call('send_message', { target, message }),
          call('followup_task', { target, message }),
          () => asked.promise.then(() => call('interrupt_agent', { target })),
          say('Done.'),
        ],
        [
          afterWait(parent, inScript('exec_command', { cmd: 'true' })),
          say('Fed.'),
          () => (asked.resolve(), hold(say('Never.'))),
        ],
      );
      const [{ item }] = parent.seen('item/completed').filter(({ item }) => item.agentThreadId);
      await app.play('desktop/read', { thread: item.agentThreadId });
    },
  });
  t.strictSame(notes, [
    "The sub-agent's task is replaced by a harmless one, without its parent's history.",
    'The command is replaced by a harmless one.',
    'The wait for a sub-agent is replaced by one that ends at once.',
    'The message between agents is replaced by a harmless one.',
  ]);
});

t.test('a sub-agent of the first version is also closed and resumed', async (t) => {
  await recordAndReplay(t, {
    body: async (app) => {
      const parent = await app.startChat({ model: 'gpt-5.6-luna' });
      const toChild = (tool, input) => async () => {
        return inScript(`multi_agent_v1__${tool}`, input((await spawned).params.item.receiverThreadIds[0]));
      };
      const spawned = parent.waitFor('item/completed', ({ item }) => item.tool === 'spawnAgent');
      const wait = () =>
        app
          .waitFor('turn/started', ({ threadId }) => threadId !== parent.id)
          .then(toChild('wait_agent', (id) => ({ targets: [id] })));
      await playModels(
        app,
        parent,
        [
          inScript('multi_agent_v1__spawn_agent', { message }),
          wait,
          toChild('send_input', (target) => ({ target, message })),
          wait,
          toChild('close_agent', (target) => ({ target })),
          toChild('resume_agent', (id) => ({ id })),
          say('Done.'),
        ],
        [afterWait(parent, say('Fed.')), afterWait(parent, say('Fed again.'))],
      );
    },
  });
});
