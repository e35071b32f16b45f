import { dig, digList, type Json, type JsonObject } from '../../../base/json.js';
import type { Row } from '../../../engines/native-rows.js';
import type { ModelRequest } from '../../../mock/script/model-request.js';
import { agentUse } from '../plan/agent-use.js';
import { isAlias } from '../plan/aliases.js';
import type { AgentUse, ToolCall } from '../plan/steps.js';
import type { Bindings } from './bindings.js';
import type { LiveTurn, LiveTurns } from './live-turns.js';

/** Lets a wait end at once. */
export const AGENT_FEATURES = { multi_agent_v2: { min_wait_timeout_ms: 1 } };

const NOBODY = '00000000-0000-7000-8000-000000000000';
const message = 'Replayed.';

/** The sub-agents of a replay. They are the engine's own, and the trace plays their model as it does any chat's. */
export class SubAgents {
  /** Those whose parent is told with an item when they end a turn. */
  readonly #reporting = new Set<string | undefined>();

  constructor(
    private readonly bindings: Bindings,
    private readonly turns: LiveTurns,
    private readonly rows: Row[],
  ) {}

  /** What is called in place of a recorded call. Of that, it holds at most a model and an effort from the catalog. */
  call(use: AgentUse, line: number, request: ModelRequest): ToolCall {
    const { tool: name, version } = use;
    const call = (input: JsonObject, note?: string): ToolCall => ({
      name,
      namespace: version === 'v2' ? 'collaboration' : 'multi_agent_v1',
      inScripts: `tools.multi_agent_v1__${name}`,
      input,
      note,
    });
    const target = this.bindings.get(use.chats[0]) ?? NOBODY;
    switch (name) {
      case 'spawn_agent': {
        const fresh = version === 'v2' && { task_name: `line_${line}`, fork_turns: 'none' };
        const note = "The sub-agent's task is replaced by a harmless one, without its parent's history.";
        return call({ message, ...fresh, ...this.#model(use, request) }, note);
      }
      case 'wait_agent':
        return call(this.#wait(use, request), 'The wait for a sub-agent is replaced by one that ends at once.');
      case 'resume_agent':
        return call({ id: target });
      case 'close_agent':
      case 'interrupt_agent':
        return call({ target });
      default:
        return call({ target, message }, 'The message between agents is replaced by a harmless one.');
    }
  }

  /** Takes note of a call that the engine has made, and gives the chat that it was about. */
  async made({ tool, version, chats }: AgentUse, item: Json): Promise<string | undefined> {
    const chat = agentUse(item)?.chats[0];
    if (tool === 'spawn_agent') this.bindings.set(chats[0], chat);
    if (tool === 'spawn_agent' && version === 'v2') this.#reporting.add(chat);
    if (tool === 'close_agent' || tool === 'interrupt_agent') {
      const turn = this.turns.latest(chat);
      await this.turns.perhaps(() => turn === undefined || turn.status !== undefined);
    }
    return chat;
  }

  /** Waits until the parent has heard of a turn's end, which would otherwise race with its next step. */
  async reported(turn: LiveTurn): Promise<void> {
    if (this.#reporting.has(turn.chat) && turn.status === 'completed') await this.turns.perhaps(() => turn.reported);
  }

  /** A sub-agent is native or on the gateway as its parent is, since a replay has no second subscription. */
  #model({ model, effort }: AgentUse, { to }: ModelRequest): JsonObject {
    if (to !== 'native') return isAlias(model) ? { model } : {};
    const row = this.rows.find(({ slug, visibility }) => slug === model && visibility === 'list');
    const hasEffort = digList(row, 'supported_reasoning_levels').some((level) => dig(level, 'effort') === effort);
    return { model: row?.slug, reasoning_effort: hasEffort ? effort : undefined };
  }

  #wait({ chats }: AgentUse, { tools }: ModelRequest): JsonObject {
    if (tools.some(({ name }) => name === 'followup_task')) return { timeout_ms: 1 };
    // The first version waits ten seconds at least, unless an agent has finished or does not exist.
    const finished = chats
      .map((chat) => this.bindings.get(chat))
      .find((chat) => /^(completed|failed)$/.test(this.turns.latest(chat)?.status ?? ''));
    return { targets: [finished ?? NOBODY] };
  }
}
