import { forgiving } from '../base/errors.js';
import type { Engine, EngineListener } from '../engines/engine.js';
import { Executor } from '../host/executor.js';
import { parseJson } from '../wire/json-spans.js';
import { Notification } from '../wire/messages.js';
import { loseEngine } from './chats/lose-engine.js';
import { observe } from './observers.js';
import type { Session } from './session.js';

/** The client has these from the native engine. An executor's would contradict them or repeat them. */
const ABOUT_THE_PROCESS = /^(account\/|remoteControl\/|configWarning$|skills\/changed$|app\/list\/updated$)/;

export function fromEngine(session: Session): EngineListener {
  return {
    deltas(frames, engine) {
      session.client.write(session.ids.isRenaming(engine) ? session.ids.toClient(frames) : frames, engine);
    },
    frame(frame, header, engine) {
      if (header.kind === 'notification') notify(new Notification(header.method, frame), engine, session);
      else if (header.kind === 'request') session.prompts.open(header.id, frame, engine);
      else if (parseJson(frame) instanceof Object) session.toClient(frame, engine);
      // A launcher script may print a banner, which would break the client's parser.
      else process.stderr.write(frame);
    },
    closed(reason, engine) {
      if (engine instanceof Executor) {
        if (!session.executors.remove(engine) || session.isClosing) return;
        session.host.log('executor_lost', { generation: engine.catalog.digest });
        return loseEngine(engine, `The gateway engine ${reason}. Send your message again to go on.`, session);
      }
      if (!session.isClosing) {
        // The turns of a shared executor go on without us.
        for (const lost of [engine, ...session.executors.live.filter(({ link }) => link.name === undefined)])
          forgiving("an engine's end", () => loseEngine(lost, `The Codex engine ${reason}.`, session));
      }
      session.end();
    },
  };
}

function notify(notification: Notification, engine: Engine, session: Session): void {
  const isExecutor = engine !== session.native;
  if (isExecutor && ABOUT_THE_PROCESS.test(notification.method)) return;
  if (session.chats.hides(notification, engine)) return;
  observe(notification, engine, session);
  if (notification.dropped || (isExecutor && !session.handshake.wants(notification.method))) return;
  session.toClient(notification.bytes, engine);
}
