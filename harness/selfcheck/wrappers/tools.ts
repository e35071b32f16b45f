import { instead } from './wire.js';
import { ONE_TURN, TOOL_CALL, type Wrapper } from './wrapper.js';

/** Faults in the client's tools, and in the requests that the engine makes of the client. */
export const TOOL_FAULTS: Wrapper[] = [
  {
    name: 'adds-tool',
    does: 'adds a tool for naming chats',
    judgedBy: ONE_TURN,
    caughtAs: /\/upstream\/.*\/tools\//,
    tamper: (wire) =>
      wire.onRequest('thread/start', ({ params }) => {
        params.dynamicTools = [{ type: 'function', name: 'set_title', description: 'Names it.', inputSchema: {} }];
      }),
  },
  {
    name: 'answers-itself',
    does: "answers the engine's request in the client's place",
    judgedBy: TOOL_CALL,
    caughtAs: /"tool": "automation_list",\n[^]*\+ Array \[\]/,
    tamper: (wire) =>
      wire.onEvent('item/tool/call', ({ id }) => {
        wire.toEngine({ id, result: { success: true, contentItems: [{ type: 'inputText', text: 'Saved.' }] } });
        return instead();
      }),
  },
  {
    name: 'changes-answer',
    does: "turns the client's success into a failure",
    judgedBy: TOOL_CALL,
    caughtAs: /"status": "failed"/,
    tamper: (wire) => wire.onAnswer(({ result }) => Object.assign(result as object, { success: false })),
  },
];
