// Sessions on channels in memory, for what no real engine can be made to do.

import { setImmediate } from 'node:timers/promises';
import t from 'tap';
import { Host } from '../host/host.js';
import { vacate } from './moves/former-self.js';
import { openSession } from './open-session.js';

process.env.HOME = t.testdir({ 'config.json': '{"providers":[]}' });

function channel() {
  const end = {
    sent: [],
    isFull: false,
    isPaused: false,
    open: (receiver) => (end.receiver = receiver),
    send: (frames) => end.sent.push(String(frames)) > 0 && !end.isFull,
    pause: () => (end.isPaused = true),
    resume: () => (end.isPaused = false),
    close: () => {},
    says: (...lines) => end.receiver.frames(Buffer.from(lines.map((line) => `${line}\n`).join(''))),
    heard: () => end.sent.map((line) => JSON.parse(line)),
  };
  return end;
}

function answersAll(engine, answer) {
  const { send } = engine;
  engine.send = (frame) => {
    const { id } = JSON.parse(frame);
    if (id !== undefined) queueMicrotask(() => engine.says(JSON.stringify({ id, ...answer })));
    return send(frame);
  };
}

function connect() {
  const [client, native] = [channel(), channel()];
  const session = openSession(new Host({ codex: 'codex', config: '~/config.json', args: [] }), client, native);
  return { session, client, native };
}

const DELTA = '{"method":"item/agentMessage/delta","params":{"delta":"\\u00e9"},"emittedAtMs":1800000000000}';

t.test('unknown methods, fields and spellings pass byte for byte, in order, both ways', async (t) => {
  const { client, native } = connect();
  const up = [
    '{ "method":"future/do", "id":1, "params":{"n":1.0} }',
    '{"method":"future/tell"}',
    '{"id":4,"result":1e2}',
  ];
  const down = [DELTA, DELTA, '{"id":1,"result":{"type":"novelItem"}}', '{"id":4,"method":"future/ask"}', DELTA];
  client.says(...up);
  native.says(...down);
  t.equal(native.sent.join(''), `${up.join('\n')}\n`);
  t.equal(client.sent.join(''), `${down.join('\n')}\n`);
  t.equal(client.sent[0], `${DELTA}\n${DELTA}\n`, 'a run of fragments is one write');
});

t.test('either end is paused while the other is slow to read', async (t) => {
  const { client, native } = connect();
  for (const [slow, fast, line] of [
    [client, native, DELTA],
    [native, client, '{"id":1,"method":"future/do"}'],
  ]) {
    slow.isFull = true;
    fast.says(line);
    t.ok(fast.isPaused);
    slow.receiver.drained();
    t.notOk(fast.isPaused);
  }
});

t.test('a reply over the bound fails its request, and the next one works', async (t) => {
  const { client, native } = connect();
  client.says('{"id":2,"method":"future/do"}', '{"id":3,"method":"future/do"}');
  native.receiver.oversized(Buffer.from('{"error":{"message":"xxx'), Buffer.from('xxx"},"id":2}\n'));
  native.says('{"id":3,"result":{}}');
  t.match(client.heard(), [
    { id: 2, error: { data: { reason: 'frameTooLarge' } } },
    { id: 3, result: {} },
  ]);
});

t.test('when the engine dies, its prompt is resolved, its turn fails and each open request is answered', async (t) => {
  const { session, client, native } = connect();
  client.says('{"id":1,"method":"future/do"}', '{"id":1,"method":"future/do"}');
  native.says(
    '{"method":"turn/started","params":{"threadId":"T","turn":{"id":"U"}}}',
    '{"id":4,"method":"future/ask","params":{"threadId":"T"}}',
  );
  client.sent.length = 0;
  native.receiver.closed('exited with code 2');
  await session.ended;

  const message = 'The Codex engine exited with code 2.';
  t.equal(native.sent.length, 2, 'nothing was answered in the name of the client');
  t.match(client.heard(), [
    { method: 'serverRequest/resolved', params: { threadId: 'T', requestId: 4 } },
    { method: 'error', params: { willRetry: false } },
    { method: 'thread/status/changed' },
    { method: 'turn/completed', params: { turn: { id: 'U', status: 'failed', error: { message } } } },
    { id: 1, error: { message } },
    { id: 1, error: { message } },
  ]);
});

t.test('params of the wrong shape are left for the engine to refuse', async (t) => {
  const methods = [
    'thread/start',
    'thread/resume',
    'thread/fork',
    'turn/start',
    'thread/settings/update',
    'config/batchWrite',
    'mcpServer/event/stream/stop',
    'thread/sample/cancel',
  ];
  for (const params of [
    'null',
    '5',
    '"x"',
    '[]',
    '{"model":5,"config":"x","edits":[null],"path":{},"collaborationMode":1,"threadId":7}',
  ]) {
    const { client, native } = connect();
    answersAll(native, { error: { code: -32600, message: 'Invalid' } });
    client.says(...methods.map((method, id) => `{"id":${id},"method":"${method}","params":${params}}`));
    while (client.sent.length < methods.length) await setImmediate();
    t.same(
      client.heard().map(({ error }) => error.message),
      methods.map(() => 'Invalid'),
      params,
    );
  }
});

t.test('an executor gets process-wide settings and the streams of its chats, and no account call', async (t) => {
  const { session, client, native } = connect();
  const executor = channel();
  for (const engine of [native, executor]) answersAll(engine, { result: {} });
  async function ask(method, params = {}) {
    client.says(JSON.stringify({ id: method, method, params }));
    while (!client.heard().some(({ id }) => id === method)) await setImmediate();
  }

  await ask('initialize');
  await ask('experimentalFeature/enablement/set', { enablement: { apps: false } });
  await session.executors.connect({ digest: 'one', rows: [] }, { channel: executor });
  executor.says('{"method":"thread/status/changed","params":{"threadId":"T","status":{"type":"idle"}}}');
  await ask('config/mcpServer/reload');
  await ask('mcpServer/event/stream/start', { threadId: 'T', subscriptionId: 'S' });
  await ask('mcpServer/event/stream/stop', { subscriptionId: 'S' });
  await ask('account/usage/read', { threadId: 'T' });

  const shared = ['experimentalFeature/enablement/set', 'config/mcpServer/reload'];
  const methods = (engine) => engine.heard().map(({ method }) => method);
  t.same(methods(native), ['initialize', ...shared, 'account/usage/read']);
  t.same(methods(executor), [
    'initialize',
    'initialized',
    ...shared,
    'mcpServer/event/stream/start',
    'mcpServer/event/stream/stop',
  ]);
});

t.test('a fork fails, and does not go to the native engine, when the executor of its parent dies', async (t) => {
  const { session, client, native } = connect();
  const executor = channel();
  const { send } = executor;
  for (const engine of [native, executor]) answersAll(engine, { result: {} });
  client.says('{"id":0,"method":"initialize","params":{}}');
  await session.executors.connect({ digest: 'one', rows: [] }, { channel: executor });
  executor.says('{"method":"thread/started","params":{"thread":{"id":"T"}}}');

  executor.send = send;
  client.says('{"id":1,"method":"thread/fork","params":{"threadId":"T"}}');
  executor.receiver.closed('was killed by SIGKILL');
  while (!client.heard().some(({ id }) => id === 1)) await setImmediate();
  t.match(client.heard().at(-1), { error: { data: { reason: 'engineStopped' } } });
  t.equal(native.sent.length, 1);
});

t.test('an executor that dies while it is given the settings is not handed out', async (t) => {
  const { session, client, native } = connect();
  const executor = channel();
  for (const engine of [native, executor]) answersAll(engine, { result: {} });
  const { send } = executor;
  executor.send = (frame) => (frame.includes('extraRoots') ? executor.receiver.closed('was killed') : send(frame));
  client.says('{"id":0,"method":"initialize","params":{}}');
  await session.host.processSettings.broadcast('skills/extraRoots/set', { extraRoots: [] }, 'roots');
  await t.rejects(session.executors.connect({ digest: 'one', rows: [] }, { channel: executor }), /stopped as it/);
});

t.test('no shape of result takes the session down, or leaves a request unanswered', async (t) => {
  t.capture(console, 'error');
  const thread = { id: 'T', status: { type: 'active' } };
  const results = [null, 5, [], {}, { data: null }, { data: [null] }, { thread: 5 }, { thread }, { thread, data: 5 }];
  const answers = [...results.map((result) => ({ result })), { error: null }, { error: 'No.' }];
  const methods = [
    ...['initialize', 'model/list', 'config/read', 'account/read', 'account/rateLimits/read', 'skills/extraRoots/set'],
    ...['start', 'resume', 'fork', 'list', 'loaded/list', 'settings/update', 'goal/set'].map((end) => `thread/${end}`),
    ...['turn/start', 'turn/settings/update', 'review/start', 'thread/turns/list', 'thread/resume'],
  ];
  for (const answer of answers) {
    const { client, native } = connect();
    answersAll(native, answer);
    for (const [id, method] of methods.entries()) {
      client.says(JSON.stringify({ id, method, params: { threadId: 'T' } }));
      while (!client.heard().some((frame) => frame.id === id)) await setImmediate();
    }
    await setImmediate();
    t.equal(client.heard().filter(({ id }) => id !== undefined).length, methods.length, JSON.stringify(answer));
  }
});

t.test('a callback that throws costs neither its own request nor the frames behind it', async (t) => {
  const logged = t.capture(console, 'error');
  const { session, client, native } = connect();
  const fail = () => {
    throw new Error('Unexpected.');
  };
  const asked = session.native.ask('thread/read', {}, fail);
  session.native.send('7', Buffer.from('{"id":7}\n'), fail);
  native.says(JSON.stringify({ id: native.heard()[0].id, result: {} }), '{"id":7,"result":{}}', DELTA);
  t.ok((await asked).ok);
  t.strictSame(client.sent, [`${DELTA}\n`]);

  session.native.send('8', Buffer.from('{"id":8}\n'), fail);
  client.says('{"id":9,"method":"future/do"}');
  native.receiver.closed('exited with code 2');
  t.match(client.heard().at(-1), { id: 9, error: { data: { reason: 'engineStopped' } } });
  t.equal(logged().length, 3);
});

t.test("a sleep does not use up an executor's time to start, but waiting awake does", async (t) => {
  const { session, client, native } = connect();
  answersAll(native, { result: {} });
  client.says('{"id":0,"method":"initialize","params":{}}');
  await session.handshake.done();

  // On waking, every timer that was set is due at once.
  const timers = new Set();
  t.intercept(globalThis, 'setTimeout', { value: (fire) => (timers.add(fire), { unref: () => fire }) });
  t.intercept(globalThis, 'clearTimeout', { value: (fire) => timers.delete(fire) });
  const wake = () => [...timers].forEach((fire) => timers.delete(fire) && fire());
  const start = async () => {
    const executor = channel();
    executor.close = () => executor.receiver.closed('exited with code 0');
    const starting = session.executors.connect({ digest: 'one', rows: [] }, { channel: executor });
    await setImmediate();
    return { executor, starting };
  };

  const { executor, starting } = await start();
  wake();
  executor.says(JSON.stringify({ id: executor.heard()[0].id, result: {} }));
  t.ok((await starting).isOpen);

  const stuck = await start();
  while (timers.size > 0) wake();
  await t.rejects(stuck.starting, /did not start in time/);
});

t.test("a moved chat's former self is deleted only if it is empty, and no client hears of it", async (t) => {
  for (const [preview, deletions] of [
    ['', 1],
    ['Said through another connection.', 0],
  ]) {
    const { session, client, native } = connect();
    const [otherClient, otherNative] = [channel(), channel()];
    openSession(session.host, otherClient, otherNative);
    answersAll(native, { result: { thread: { preview, status: { type: 'idle' } } } });
    await vacate(session.chats.hold('T', session.native), session);
    t.equal(native.heard().filter(({ method }) => method === 'thread/delete').length, deletions);

    for (const engine of [native, otherNative]) engine.says('{"method":"thread/deleted","params":{"threadId":"T"}}');
    t.strictSame([client.sent.length, otherClient.sent.length], [1 - deletions, 1 - deletions]);
  }
});
