import { EventEmitter, once } from 'node:events';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { shellWords } from '../harness/base/text.js';
import { dialProcess } from '../harness/client/dial-process.js';
import { type App, type CaseOptions, expect, type JsonObject, say, scenario } from '../harness/index.js';
import { asksForTitle } from '../harness/runner/stage/terminal-client.js';

const SDK = '@openai/codex-sdk';
const ACP = '@agentclientprotocol/codex-acp';

export default scenario(
  'real-clients',
  "OpenAI's SDK and codex-acp complete turns on an alias, and OpenAI hears nothing of them.",
  (test) => {
    test('the Codex SDK runs a thread on an alias, and goes on with it', needing(SDK), async (app) => {
      const { Codex } = await import('@openai/codex-sdk');
      const { home, stage, upstream } = app;
      const codex = new Codex({ codexPathOverride: await wrapper(app), env: environment(app) });
      const place = { workingDirectory: home.work, skipGitRepoCheck: true, sandboxMode: 'read-only' } as const;
      const outputSchema = { type: 'object', properties: { fruit: { type: 'string' } } };
      upstream.expect(say('{"fruit":"plum"}'), say('A quince.'));

      const thread = codex.startThread({ ...place, model: 'gw/alpha', modelReasoningEffort: 'high' });
      const first = await stage.watch.until(thread.run('Name a fruit.', { outputSchema }), 'the first turn');
      expect(first.finalResponse).toBe('{"fruit":"plum"}');
      const resumed = codex.resumeThread(thread.id ?? '', place);
      expect((await stage.watch.until(resumed.run('Another.'), 'the second turn')).finalResponse).toBe('A quince.');

      const onAlpha = { to: 'mock', model: 'alpha-1', effort: 'high' };
      expect(upstream.requests).toMatchObject([
        { ...onAlpha, body: { text: { format: { schema: outputSchema } } } },
        onAlpha,
      ]);
      expect(upstream.requests[1]?.messages.map(({ text }) => text)).toContain('Name a fruit.');
    });

    test("codex-acp has each chat's title written on that chat's side", needing(ACP), async (app) => {
      const { home, upstream } = app;
      const agent = await startAcp(app);
      await agent.ask('initialize', { protocolVersion: 1, clientCapabilities: {} });
      const talk = async (model: string, text: string, title: string): Promise<void> => {
        upstream.expect({ ...say(JSON.stringify({ title })), when: asksForTitle }, say(`Answer on ${model}.`));
        const { sessionId } = await agent.ask('session/new', { cwd: home.work, mcpServers: [] });
        await agent.ask('session/set_config_option', { sessionId, configId: 'model', value: model });
        const ended = await agent.ask('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
        expect(ended).toMatchObject({ stopReason: 'end_turn' });
        for (const shown of [`Answer on ${model}.`, title]) await agent.told(shown);
      };

      await talk('gw/alpha', 'Where are the plums?', 'Finding plums');
      const onAlpha = { to: 'mock', model: 'alpha-1' };
      expect(upstream.requests).toMatchObject([onAlpha, onAlpha]);
      await talk(app.native.other, 'What is a quince?', 'About quinces');
      expect(upstream.requests.slice(2)).toMatchObject([{ to: 'native' }, { to: 'native' }]);
      await agent.close();
    });
  },
);

interface Agent {
  ask: (method: string, params: JsonObject) => Promise<JsonObject>;
  /** Waits until the agent has sent this text. */
  told: (text: string) => Promise<unknown>;
  close: () => Promise<unknown>;
}

/** Starts codex-acp on the wrapper, as an editor would. */
async function startAcp(app: App): Promise<Agent> {
  const { watch } = app.stage;
  const zstd = new URL('support/zlib-with-zstd.js', import.meta.url).href;
  const command = [process.execPath, '--import', zstd, path.join(folderOf(ACP) ?? '', 'dist/index.js')];
  const env = { ...environment(app), CODEX_PATH: await wrapper(app) };
  const lines: string[] = [];
  const news = new EventEmitter();
  const dial = dialProcess({ label: 'codex-acp', command, env, cwd: app.home.work }, watch);
  const link = dial((line) => news.emit('line', lines.push(line)));

  const told = async (text: string): Promise<string> => {
    for (;;) {
      const line = lines.find((line) => line.includes(text));
      if (line !== undefined) return line;
      await watch.until(once(news, 'line'), `codex-acp to send ${text}`);
    }
  };
  let count = 0;
  const ask: Agent['ask'] = async (method, params) => {
    const id = `editor-${++count}`;
    link.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
    const { result, error } = JSON.parse(await told(`"${id}"`)) as { result: JsonObject; error?: JsonObject };
    expect(error).toBeUndefined();
    return result;
  };
  return { ask, told, close: () => link.close() };
}

function needing(name: string): CaseOptions {
  return {
    autoStart: false,
    executors: 'private',
    adapterOnly: 'An engine alone sends an alias to OpenAI, which is the fault.',
    // Both are development dependencies, which an installed Lockstep lacks.
    notApplicable: () => folderOf(name) === undefined && `It needs ${name}. Install it with: npm install ${name}`,
  };
}

function folderOf(name: string): string | undefined {
  const folders = createRequire(import.meta.url).resolve.paths(name) ?? [];
  return folders.map((folder) => path.join(folder, name)).find(existsSync);
}

/** A script that stands where `codex` would, as a registered wrapper does. */
function wrapper({ home, stage }: App): Promise<string> {
  return home.write('bin/codex', `#!/bin/sh\nexec ${shellWords(stage.launch([]).command)} "$@"\n`, 0o700);
}

function environment({ stage }: App): Record<string, string> {
  return stage.launch([]).env as Record<string, string>;
}
