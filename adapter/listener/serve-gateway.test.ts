import { statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execaNode } from 'execa';
import t from 'tap';
import { tempFolder } from '../base/testing/temp-folder.js';
import { textOf } from '../gateway/testing/items.js';
import { engines, startEngine } from '../gateway/testing/real-engine.js';
import { readEvents, startProvider } from '../gateway/testing/start-fixture.js';
import { say, strictly } from '../gateway/testing/strict-replies.js';

/** A home with a config, and the means to run `gateway` in it. */
function machine(t, settings) {
  const home = tempFolder(t);
  const config = path.join(home, 'config.json');
  writeFileSync(config, JSON.stringify({ port: 0, stateDirectory: 'state', ...settings }));
  const options = { env: { HOME: home, PATH: process.env.PATH }, extendEnv: false, nodeOptions: [], reject: false };
  const run = (command) => execaNode('dist/adapter/cli/main.js', [command, '--config', config], options);
  const serve = async () => {
    const server = run('serve');
    t.teardown(() => server.kill() && server);
    const { value: url } = await server.iterable().next();
    return { url, token: (await run('token')).stdout, server };
  };
  return { home, config, run, serve };
}

async function serveClaude(t, ...replies) {
  const { url: baseUrl, requests } = await startProvider(t, ...replies.map((reply) => strictly('anthropic', reply)));
  const models = { 'claude/sonnet': { upstream: 'sonnet-1', contextWindow: 123_000 } };
  const first = machine(t, { providers: [{ id: 'claude', type: 'anthropic', baseUrl, models }] });
  return { ...first, ...(await first.serve()), requests };
}

async function ask({ url, token }, model) {
  const body = JSON.stringify({ model, stream: true, input: 'Hi' });
  const response = await fetch(`${url}/responses`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body,
  });
  return readEvents(await response.text());
}

t.test('the service keeps a private token, outlives a slip in its config, and stops on a signal', async (t) => {
  const served = await serveClaude(t, say('Hello.'));
  t.equal(statSync(path.join(served.home, 'state/token')).mode & 0o777, 0o600);
  t.equal((await served.run('token')).stdout, served.token);

  const taken = await machine(t, { providers: [], port: Number(new URL(served.url).port) }).run('serve');
  t.match(taken, { exitCode: 2, stdout: '', stderr: /^gateway: Port \d+ is in use/ });

  writeFileSync(served.config, '{');
  t.equal(textOf(await ask(served, 'claude/sonnet')), 'Hello.');
  t.match(await served.run('token'), { exitCode: 2, stdout: '' });
  served.server.kill();
  t.match(await served.server, { exitCode: 0, stdout: served.url, stderr: /config\.json/ });
});

t.test('a second gateway takes its models from the first, and needs no provider key', async (t) => {
  const first = await serveClaude(t, say('From afar.'));
  const apiKeyFile = path.join(first.home, 'state/token');
  const providers = [{ id: 'far', type: 'responses', baseUrl: first.url, apiKeyFile, remoteModels: true }];
  t.equal(textOf(await ask(await machine(t, { providers }).serve(), 'claude/sonnet')), 'From afar.');
  t.equal(first.requests[0].body.model, 'sonnet-1');
});

for (const [release, engine] of Object.entries(engines)) {
  t.test(`the ${release} engine takes its catalog from the service, and runs a turn on it`, async (t) => {
    const { url, token, home } = await serveClaude(t, say('Hello.'));
    const codex = await startEngine(t, {
      engine,
      home: path.join(home, 'codex'),
      url,
      token,
      provider: `model_catalog_url = "${url}/models"`,
    });
    t.same(
      (await codex.request('model/list', {})).data.map(({ id }) => id),
      ['claude/sonnet'],
    );
    const { thread } = await codex.request('thread/start', { model: 'claude/sonnet' });
    t.equal((await codex.turn(thread.id)).status, 'completed');
  });
}
