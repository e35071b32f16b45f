import { type App, call, type Chat, expect, hold, say, scenario, think, together } from '../harness/index.js';
import { everyProvider, NO_TWIN, PROVIDER_TYPES } from './support/every-provider.js';
import { greeter } from './support/greeter.js';
import { PIXEL } from './support/pixel.js';
import { spawnChild } from './support/spawn-child.js';

const PATCH = '*** Begin Patch\n*** Add File: n.txt\n+q"é\\n\n*** End Patch';

const deferredTool = {
  type: 'function',
  name: 'automation_update',
  description: 'Changes an automation.',
  inputSchema: { type: 'object', properties: { 'run at': { type: 'integer' } } },
  deferLoading: true,
};

const options = {
  adapterOnly: NO_TWIN,
  config: { providers: everyProvider({ multiAgentVersion: 'v2' }) },
  codexConfig: { mcp_servers: { greeter: { ...greeter('Hello'), required: true } } },
  files: { 'work/pixel.png': Buffer.from(PIXEL, 'base64') },
};

export default scenario('providers', 'Every Codex tool works on every type of provider.', (test) => {
  for (const type of PROVIDER_TYPES) {
    test(`${type}: a chat uses each kind of tool, is interrupted, resumes and compacts`, options, async (app) => {
      const tools = [{ type: 'namespace', name: 'app', description: 'Tools of the app.', tools: [deferredTool] }];
      const chat = await app.startChat({ model: `${type}/model`, tools, sandbox: 'danger-full-access' });
      await useTools(app, chat, type);
      const isPlain = app.upstream.requests[0]?.tools.every(({ kind, namespace }) => kind === 'function' && !namespace);
      expect(isPlain).toBe(type !== 'codex');

      const child = await spawnChild(app, chat, { task_name: 'kid', fork_turns: 'none' });
      expect(child.request.to).toBe(type);
      expect(await child.finish()).toMatchObject({ status: 'completed' });
      await interrupt(app, chat);

      await app.restart();
      await chat.resume();
      const resumed = await chat.turn({ effort: 'high' });
      expect(resumed).toReachUpstream({ to: type, model: `${type}-1`, effort: 'high' });
      expect(resumed.requests[0]?.results).toContain('Saved.');
      // Ollama signs nothing, and takes back the text.
      expect(JSON.stringify(resumed.requests[0]?.body)).toContain(type === 'ollama' ? 'A file first.' : 'signature-1');
      await compact(app, chat);
    });
  }
});

async function useTools(app: App, chat: Chat, type: string): Promise<void> {
  app.answerAll('item/tool/call', () => ({ success: true, contentItems: [{ type: 'inputText', text: 'Saved.' }] }));
  app.answerAll('mcpServer/elicitation/request', () => ({ action: 'accept', content: { name: 'Ada' } }));
  const { status, items, requests } = await chat.turn({
    replies: [
      together(think('A file first.', 'signature-1'), say('On ', 'it.'), call('apply_patch', PATCH)),
      together(call('exec_command', { cmd: 'cat n.txt', login: false }), call('mcp__greeter.greet')),
      together(call('app.automation_update'), call('view_image', { path: app.home.path('work/pixel.png') })),
      { ...say('Done.'), usage: { input: 900, cached: 800, output: 5 } },
    ],
  });
  expect(status).toBe('completed');
  expect(await app.home.read('work/n.txt')).toBe('q"é\\n\n');
  expect(items).toContainEqual(expect.objectContaining({ type: 'reasoning', summary: ['A file first.'] }));
  expect(chat.seen('item/agentMessage/delta').map(({ delta }) => delta)).toEqual(['On ', 'it.', 'Done.']);
  expect(requests[3]?.results.join('\n')).toMatch(/n\.txt.*q"é.*Hello, Ada\..*Saved\./s);
  expect(JSON.stringify(requests[3]?.body)).toContain('iVBORw0KGgo');
  expect(chat.seen('thread/tokenUsage/updated').at(-1)?.tokenUsage.last).toMatchObject({
    inputTokens: 900,
    cachedInputTokens: type === 'ollama' ? 0 : 800,
    totalTokens: 905,
  });
}

async function interrupt(app: App, chat: Chat): Promise<void> {
  const reply = hold(say('Half', ' of it.'), 3);
  const { id, finished } = await chat.begin({ replies: [reply] });
  const { cancelled } = await app.upstream.reached(reply);
  await chat.waitFor('item/agentMessage/delta', ({ delta }) => delta === 'Half');
  await chat.play('desktop/interrupt', { turn: id });
  expect(await finished()).toMatchObject({ status: 'interrupted' });
  await app.stage.watch.until(cancelled, "the provider's request to be cancelled");
}

async function compact(app: App, chat: Chat): Promise<void> {
  app.upstream.expect(say('A file was written.'));
  await chat.play('desktop/compact');
  expect(await chat.turnEnd()).toMatchObject({ status: 'completed' });
  expect(JSON.stringify(app.upstream.requests.at(-1)?.body)).toContain('Hello, Ada.');
  const [request] = (await chat.turn()).requests;
  expect(request?.results).toEqual([]);
  expect(JSON.stringify(request?.messages)).toContain('A file was written.');
}
