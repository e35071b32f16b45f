import type { Engine, EngineListener } from '../engines/engine.js';
import type { Host } from '../host/host.js';
import { eachFrame, type FrameChannel, type FrameReceiver } from '../wire/frame-channel.js';
import { parseJson, readValue } from '../wire/json-spans.js';
import { ClientRequest, Notification } from '../wire/messages.js';
import { type Header, type IdText, readHeader } from '../wire/read-header.js';
import { asEngineRefusal, refusal } from '../wire/rpc-error.js';
import { errorFrame } from '../wire/write-frame.js';
import { Session } from './core/session.js';
import { engineClosed } from './lose-engine.js';
import { observe, OBSERVERS } from './observers.js';
import { handlerFor } from './routes.js';

const DEFAULT_MAX_FRAME_BYTES = 16 * 2 ** 20;
/** These name no chat. An id in one, such as a command's argument, is the user's own text. */
const ABOUT_THE_MACHINE = /^(command|process|fs|config)\//;

/** The client has these from the native engine. An executor's would contradict them or repeat them. */
const ABOUT_THE_PROCESS = /^(account\/|remoteControl\/|configWarning$|skills\/changed$|app\/list\/updated$)/;

/** Serves one client. Its requests go to the handlers in `ROUTES`, and its engines' notifications to `OBSERVERS`. */
export function openSession(host: Host, client: FrameChannel, native: FrameChannel): Session {
  return new Session(host, client, native, { fromClient, fromEngine, observed: Object.keys(OBSERVERS) });
}

function fromClient(session: Session): FrameReceiver {
  const maxFrameBytes = (): number => session.host.lastConfig?.maxClientFrameBytes ?? DEFAULT_MAX_FRAME_BYTES;
  return {
    maxFrameBytes,
    frames(frames) {
      for (const frame of eachFrame(frames)) receive(frame, readHeader(frame), session);
    },
    oversized: (head, tail) => refuseOversized(readHeader(head, tail), maxFrameBytes(), session),
    drained: () => session.client.drained(),
    closed: () => session.close(),
  };
}

function receive(frame: Buffer, header: Header, session: Session): void {
  if (header.kind === 'reply') return session.prompts.answer(header.id, frame);
  // What to make of a frame that is not a request is for the engine to say.
  if (header.kind !== 'request') return session.native.write(frame, session.client);

  session.lanes.add(threadIdOf(frame), frame.length, (release) => {
    const fail = (error: unknown): void => refuse(header.id, error, session);
    try {
      if (/^(thread|turn)\//.test(header.method)) session.ids.refresh();
      // Only now, since the chat may have changed kind while this request waited.
      const bytes = ABOUT_THE_MACHINE.test(header.method) ? frame : session.ids.toEngine(frame);
      const request = new ClientRequest(header.id, header.method, bytes, threadIdOf(bytes), release);
      return handlerFor(header.method)(request, session)?.catch(fail);
    } catch (error) {
      return fail(error);
    }
  });
}

function refuse(id: IdText, error: unknown, session: Session): void {
  session.toClient(errorFrame(id, session.handshake.isTerminal ? asEngineRefusal(error) : error));
}

function threadIdOf(frame: Buffer): string | undefined {
  const id = readValue(frame, ['params', 'threadId']);
  return typeof id === 'string' ? id : undefined;
}

function refuseOversized(header: Header, limit: number, session: Session): void {
  const error = refusal(
    'frameTooLarge',
    `The message is larger than ${limit} bytes. Send less, or raise "maxClientFrameBytes" in the gateway config.`,
  );
  if (header.kind === 'request') refuse(header.id, error, session);
  else if (header.kind === 'reply') session.prompts.answer(header.id, errorFrame(header.id, error));
  else console.error(`gateway: ${error.message}`);
}

function fromEngine(session: Session): EngineListener {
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
    closed: (reason, engine) => engineClosed(engine, reason, session),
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
