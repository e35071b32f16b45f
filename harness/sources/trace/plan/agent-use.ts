import { dig, digList, digText, type Json } from '../../../base/json.js';
import type { AgentUse, Step } from './steps.js';

/** The tool behind an item: by its `tool` in the first version of the engine's sub-agents, by its `kind` in the second. */
const TOOLS = new Map<string | undefined, AgentUse['tool']>([
  ['spawnAgent', 'spawn_agent'],
  ['sendInput', 'send_input'],
  ['closeAgent', 'close_agent'],
  ['resumeAgent', 'resume_agent'],
  ['wait', 'wait_agent'],
  ['started', 'spawn_agent'],
  ['interacted', 'send_message'],
  ['interrupted', 'interrupt_agent'],
]);

export const isAgentItem = (item: Json | undefined): boolean =>
  /^(collabAgentToolCall|subAgentActivity)$/.test(digText(item, 'type') ?? '');

/** Such an item is no call. With it, the engine tells a parent that its sub-agent has ended a turn. */
export const isReport = (item: Json | undefined): boolean => isAgentItem(item) && dig(item, 'kind') === 'completed';

/** What a completed item says that the model did with a sub-agent, if it worked. */
export function agentUse(item: Json | undefined): AgentUse | undefined {
  const tool = isAgentItem(item) ? TOOLS.get(digText(item, 'tool') ?? digText(item, 'kind')) : undefined;
  const chats = [dig(item, 'agentThreadId'), ...digList(item, 'receiverThreadIds')].filter(
    (chat) => typeof chat === 'string',
  );
  if (tool === undefined || (chats.length === 0 && tool !== 'wait_agent')) return undefined;
  const version = dig(item, 'type') === 'subAgentActivity' ? 'v2' : 'v1';
  return { tool, version, chats, model: digText(item, 'model'), effort: digText(item, 'reasoningEffort') };
}

export const agentUseIn = (step: Step): AgentUse | undefined =>
  step.kind === 'model' ? step.output.tool?.agent : undefined;

export const spawnsIn = (steps: Step[]): AgentUse[] =>
  steps.flatMap((step) => agentUseIn(step) ?? []).filter(({ tool }) => tool === 'spawn_agent');
