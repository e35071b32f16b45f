import type { Handler } from '../routes.js';

/** Under `--signed-out` a client does not insist on an OpenAI login, as with any provider that needs none. */
export const readAccount: Handler<unknown> = (request, session) =>
  session.relay(request, session.native, (reply) => {
    if (session.host.signedOut && reply.read('account') === null) reply.patch({ requiresOpenaiAuth: false });
  });
