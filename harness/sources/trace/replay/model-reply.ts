import { dig, digList, digText, isObject, type Json } from '../../../base/json.js';
import { packagePath } from '../../../base/paths.js';
import type { PrivateHome } from '../../../engines/private-home.js';
import { type ModelRequest, toolName } from '../../../mock/script/model-request.js';
import { type Action, refuse, type Reply, say } from '../../../mock/script/replies.js';
import { exactBlocks } from '../plan/provider-events.js';
import type { AgentUse, Note, Output, ToolCall, ToolUse } from '../plan/steps.js';
import { SEARCH_CALL } from '../plan/web-search.js';
import type { SubAgents } from './sub-agents.js';

/** It does nothing, and is not among the commands that the engine runs without asking under a strict policy. */
export const HARMLESS_COMMAND = 'printf ""';

/** No tool of the engine's begins like this. A redacted name does already. */
export const clientToolName = (name = ''): string => (name.startsWith('text-') ? name : `text-${name}`);

interface Scene {
  request: ModelRequest;
  home: PrivateHome;
  /** Under the policy `untrusted` the engine asks by itself, and refuses a call that asks to leave the sandbox. */
  asksAnyway: boolean;
  agents: SubAgents;
  replaced: Note;
}

/** What is called in place of each recorded call. Only the client's own tools and questions get recorded arguments. */
const CALLS: Record<ToolUse['kind'], (tool: ToolUse, line: number, scene: Scene) => ToolCall> = {
  command: ({ asks }, line, { asksAnyway }) => ({
    name: 'exec_command',
    inScripts: 'tools.exec_command',
    input: {
      // Each differs, so that approving one for the session does not cover the next.
      cmd: `${HARMLESS_COMMAND} ${line}`,
      login: false,
      ...(asks.length > 0 && !asksAnyway && { sandbox_permissions: 'require_escalated', justification: 'Replayed.' }),
    },
    note: 'The command is replaced by a harmless one.',
  }),
  patch: ({ asks }, line, { home }) => ({
    name: 'apply_patch',
    inScripts: 'tools.apply_patch',
    input: `*** Begin Patch\n*** Add File: ${asks.length > 0 ? home.user : home.work}/replayed-${line}.txt\n+Replayed.\n*** End Patch`,
    note: 'The change to files is replaced by one new file in the private home.',
  }),
  client: ({ seen }) => {
    const input = dig(seen, 'arguments');
    const name = clientToolName(digText(seen, 'tool'));
    return { name, namespace: digText(seen, 'namespace'), input: isObject(input) ? input : {} };
  },
  question: ({ seen }) => ({
    name: 'request_user_input',
    inScripts: 'tools.request_user_input ?? tools.message_user__request_user_input',
    input: { questions: digList(seen, 'questions') },
  }),
  goal: () => ({
    name: 'update_goal',
    namespace: 'goals',
    inScripts: 'tools.update_goal ?? tools.goals__update_goal',
    input: { status: 'complete' },
  }),
  mcp: mcpCall,
  search: () => SEARCH_CALL,
  agent: ({ agent }, line, { agents, request }) => agents.call(agent as AgentUse, line, request),
};

/** The mock's reply for a recorded output. */
export function modelReply({ line, words, events, tool, ending }: Output, scene: Scene): Reply {
  if (ending === 'failed') {
    scene.replaced(line, "The provider's failure is replaced by a plain refusal.");
    return refuse(400, { error: { type: 'invalid_request_error', message: 'The recorded turn failed.' } });
  }
  const call = tool && CALLS[tool.kind](tool, line, scene);
  if (call?.note) scene.replaced(line, call.note);
  const actions = call ? [...words, callAction(call, line, scene.request)] : words;
  if (events) return { actions, edit: (rebuilt) => exactBlocks(events, call && rebuilt) };
  // Counting tokens against a goal races with the call that ends it.
  if (tool?.kind === 'goal') return { actions, usage: { input: 0, output: 0 } };
  return actions.length > 0 ? { actions } : say('');
}

/** Calls the tool as this model can: in Code Mode from a script, and otherwise directly. */
function callAction({ name, namespace, inScripts, input }: ToolCall, line: number, { tools }: ModelRequest): Action {
  // Releases move the engine's tools into namespaces.
  const shown = tools.find((tool) => tool.name === name && (inScripts || tool.namespace === namespace));
  if (shown) return { type: 'call', tool: toolName(shown), input };
  if (inScripts && tools.some((tool) => tool.name === 'exec')) {
    return { type: 'call', tool: 'exec', input: `await (${inScripts})(${JSON.stringify(input)});` };
  }
  // The engine also takes a call to a tool that it did not show, as after a search.
  const ids = { id: `fc_line${line}`, call_id: `call_line${line}` };
  return { type: 'item', item: { type: 'function_call', ...ids, namespace, name, arguments: JSON.stringify(input) } };
}

/** The stand-in's entry in `config.toml`. Nothing in it comes from the trace. */
export const MCP_SERVERS = {
  replayed: {
    command: process.execPath,
    args: [packagePath('dist/harness/sources/trace/replay/mcp-server.js')],
    // A chat then opens only once the server is up, so that its tools do not race with the first turn.
    required: true,
    tools: { at_once: { approval_mode: 'approve' }, if_approved: { approval_mode: 'prompt' } },
  },
};

/** A call to the stand-in that brings about the recorded approval, questions and outcome. */
function mcpCall({ asks, ended }: ToolUse): ToolCall {
  const approvals = isApproval(asks[0]) ? 1 : 0;
  const name = approvals > 0 ? 'if_approved' : 'at_once';
  return {
    name,
    namespace: 'mcp__replayed',
    inScripts: `tools.mcp__replayed__${name}`,
    input: { questions: asks.length - approvals, fails: dig(ended, 'status') === 'failed' },
    note: 'The MCP call is replaced by one to a server that does nothing.',
  };
}

/** The engine asks for approval as a server asks a question, but with an empty form and details of its own. */
function isApproval(ask: Json | undefined): boolean {
  const fields = dig(ask, 'requestedSchema', 'properties');
  return isObject(dig(ask, '_meta')) && isObject(fields) && Object.keys(fields).length === 0;
}
