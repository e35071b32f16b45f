import { once } from 'node:events';
import { createServer } from 'node:http';
import t from 'tap';
import { WebSocketServer } from 'ws';
import { tempFolder } from '../base/testing/temp-folder.js';
import { connectEngine } from '../engines/connect-engine.js';

/** A channel, what it has received, and the plain WebSocket at its other end. */
async function pair(t, ending = undefined) {
  const socket = `${tempFolder(t)}/s`;
  const server = createServer().listen(socket);
  t.teardown(() => server.close());
  const accepted = once(new WebSocketServer({ server }), 'connection');
  const channel = await connectEngine({ socket, ending });
  const [peer] = await accepted;
  const heard = new EventTarget();
  const got = { text: '', reason: undefined };
  const tell = (name) => heard.dispatchEvent(new Event(name));
  channel.open({
    maxFrameBytes: () => 2 ** 20,
    frames: (frames) => (got.text += frames),
    oversized: () => {},
    drained: () => tell('drained'),
    closed(reason) {
      got.reason = reason;
      tell('closed');
    },
  });
  return { channel, peer, got, next: (name) => once(heard, name) };
}

t.test(
  'a peer that stops reading holds the sender back, and then gets each frame as a message, in order',
  async (t) => {
    const { channel, peer, next } = await pair(t);
    const received = [];
    peer.on('message', (message) => received.push(JSON.parse(message).n)).pause();
    const frame = (n) => `${JSON.stringify({ n, text: 'x'.repeat(1000) })}\n`;
    let sent = 0;
    for (let mayGoOn = true; mayGoOn && sent < 100_000;)
      mayGoOn = channel.send(Buffer.from(frame(sent++) + frame(sent++)));
    t.ok(sent < 10_000, `held back after ${sent} frames`);

    peer.resume();
    await next('drained');
    channel.close();
    await once(peer, 'close');
    t.strictSame(received, [...Array(sent).keys()]);
  },
);

t.test("binary messages are ignored, and the last ones come before the news of the engine's end", async (t) => {
  const { peer, got, next } = await pair(t, Promise.resolve('exited with code 9'));
  peer.send(Buffer.from('{"binary":true}'));
  peer.send('{\n"last":"é"}', () => peer.terminate());
  await next('closed');
  t.strictSame(got, { text: '{ "last":"é"}\n', reason: 'exited with code 9' });
});
