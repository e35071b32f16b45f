import { createServer, type Socket } from 'node:net';
import { errorMessage } from '../base/errors.js';
import { JsonStore } from '../base/json-store.js';
import { claimSocket } from '../wire/claim-socket.js';
import type { GatewayAccess } from './executor-command.js';
import { ExecutorPool, type Member } from './executor-pool.js';
import type { Host } from './host.js';
import { type Message, onMessage, send, serviceSocket, VERSION } from './service-messages.js';

/** Runs executors for the adapters of this config and Codex home. Gives the function that stops it all. */
export async function serveExecutors(host: Host, gateway: GatewayAccess): Promise<() => Promise<void>> {
  const pool = new ExecutorPool(gateway);
  const connections = new Set<Socket>();

  const server = createServer((connection) => {
    connections.add(connection);
    const closed = new Promise((resolve) => connection.on('close', resolve));
    void closed.then(() => connections.delete(connection));

    onMessage<Message>(connection, (message) => {
      if (message.version !== VERSION) return send(connection, { error: 'It is of another release. Restart it.' });
      if (message.type === 'tools') return void host.clientTools.set(message.threadId, message.tools);
      find(message, pool).then(
        (members) => {
          if (message.type !== 'list') for (const member of members) lend(member, connection, closed);
          send(connection, { executors: members.map(({ socket, catalog }) => ({ socket, catalog })) });
        },
        (error: unknown) => send(connection, { error: errorMessage(error) }),
      );
    });
  });
  const release = await claimSocket(server, serviceSocket((await host.config()).stateDirectory, host.configFile));

  return async () => {
    await release();
    await pool.close();
    for (const connection of connections) connection.destroySoon();
  };
}

function lend({ idle, engine }: Member, connection: Socket, closed: Promise<unknown>): void {
  void closed.then(idle.enter());
  void engine.ending.then((ending) => connection.writable && send(connection, { ending }));
}

async function find(message: Message, pool: ExecutorPool): Promise<Member[]> {
  if (message.type === 'flush') return JsonStore.settled().then(() => []);
  if (message.type === 'open') return [await pool.open(message.recipe)];
  return (await pool.running()).filter(({ socket }) => message.type !== 'join' || socket === message.socket);
}
