import type { InitializeParams } from '#protocol';
import type { Handler } from '../core/session.js';
import { rejoinChats } from '../moves/rejoin-chats.js';

export const initialize: Handler<InitializeParams> = (request, session) => {
  const { host, native, handshake } = session;
  const finish = handshake.begin(request.params);
  native.send(request.id, request.bytes, (reply) => {
    session.toClient(reply.bytes, native);
    finish(reply.ok);
    if (!reply.ok) return;
    host.codexHome = (reply.read('codexHome') as string | undefined) ?? host.codexHome;
    host.notices.subscribe(session.warn);
    // The client's next request may be about a chat that a shared executor still holds.
    session.client.valve.shut(reply);
    void rejoinChats(session).finally(() => session.client.valve.open(reply));
  });
  // While the engine starts. It bounds the client's frames, and the user is told if it is broken.
  session.openingConfig ??= host.usableConfig();
};
