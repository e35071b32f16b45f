import { instead } from './wire.js';
import { FORK, ONE_TURN, RESTART, type Wrapper } from './wrapper.js';

/** Faults in what the engine is asked. */
export const REQUEST_FAULTS: Wrapper[] = [
  {
    name: 'resume-adds-effort',
    does: 'adds the saved effort to a resume that names no model',
    judgedBy: RESTART,
    caughtAs: /"model" is "\S+", not "\S+"[^]*\/reply\/result\/model\b/,
    tamper: (wire) =>
      wire.onRequest(
        'thread/resume',
        ({ params }) => (params.config = { ...params.config, model_reasoning_effort: 'high' }),
      ),
  },
  {
    name: 'resume-adds-provider',
    does: 'adds the saved provider to a resume',
    judgedBy: RESTART,
    caughtAs: /"model" is .*; "effort" is /,
    tamper: (wire) => wire.onRequest('thread/resume', ({ params }) => (params.modelProvider = 'openai')),
  },
  {
    name: 'start-adds-effort',
    does: 'gives a new native chat an effort',
    judgedBy: FORK,
    caughtAs: /\/calls\/1\/reply\/result\/\S*reasoningEffort/,
    tamper: (wire) =>
      wire.onRequest(
        'thread/start',
        ({ params }) => (params.config = { ...params.config, model_reasoning_effort: 'low' }),
      ),
  },
  {
    name: 'fork-drops-effort',
    does: "drops a fork's effort",
    judgedBy: FORK,
    caughtAs: /"effort" is "\w+", not "high"/,
    tamper: (wire) => wire.onRequest('thread/fork', ({ params }) => delete params.config),
  },
  {
    name: 'widens-sandbox',
    does: 'lifts the sandbox of a turn',
    judgedBy: ONE_TURN,
    caughtAs: /\/upstream\/.*\n.*\n.*danger-full-access/,
    tamper: (wire) =>
      wire.onRequest('turn/start', ({ params }) => (params.sandboxPolicy = { type: 'dangerFullAccess' })),
  },
  {
    name: 'adds-instructions',
    does: 'slips an instruction to the model',
    judgedBy: ONE_TURN,
    caughtAs: /\/upstream\/.*\/body\/input\/[^]*Name this chat/,
    tamper: (wire) =>
      wire.onRequest('thread/start', ({ params }) => (params.developerInstructions = 'Name this chat.')),
  },
  {
    name: 'renames-client',
    does: 'tells the engine that it is another client',
    judgedBy: ONE_TURN,
    caughtAs: /userAgent/,
    tamper: (wire) => wire.onRequest('initialize', ({ params }) => (params.clientInfo.name = 'wrapper')),
  },
  {
    name: 'turn-to-wrong-chat',
    does: "sends a fork's turn to its source",
    judgedBy: FORK,
    caughtAs: /Waited \d+ s for turn\/completed/,
    stalls: true,
    tamper: (wire) => {
      let first: string | undefined;
      wire.onRequest('turn/start', ({ params }) => (params.threadId = first ??= params.threadId));
    },
  },
  {
    name: 'loses-request',
    does: 'loses a request',
    judgedBy: ONE_TURN,
    caughtAs: /Waited \d+ s for the adapter to answer thread\/start/,
    stalls: true,
    tamper: (wire) => wire.onRequest('thread/start', () => instead()),
  },
];
