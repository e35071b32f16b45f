import { dig, digList, digText, type Json, type JsonObject } from '../../../base/json.js';
import type { Action } from '../../../mock/script/replies.js';
import { isWordEvent } from './provider-events.js';
import type { AgentUse, Output, ToolUse } from './steps.js';

/**
 * Works out the model's replies in one turn from what the client saw. A reply ends at each tool call, so calls that
 * ran side by side are replayed one after another, in an order that both sides share.
 */
export class RecordedTurn {
  readonly tools = new Map<string | undefined, ToolUse>();
  #words: Action[] = [];
  #deltas: string[] = [];
  /** The provider's events for the reply under way, unless they have been given out. */
  #events: JsonObject[] | undefined;
  #exact = false;
  #calling = false;
  /** A wait for sub-agents is given out only as the model goes on, when all that it waited for has happened. */
  #waiting: Pick<Output, 'line' | 'tool'> | undefined;

  constructor(private readonly onOutput: (output: Partial<Output> & Pick<Output, 'words'>) => void) {}

  delta(text: string): void {
    this.#deltas.push(text);
  }

  goesOn(): void {
    if (this.#waiting) this.#flush(this.#waiting);
    this.#waiting = undefined;
  }

  itemCompleted(item: Json | undefined): void {
    const type = digText(item, 'type');
    const tool = this.tools.get(digText(item, 'id'));
    if (tool) tool.ended = item;
    if (type === 'agentMessage') {
      const deltas = this.#deltas.splice(0);
      this.#say({ type: 'text', deltas: deltas.length > 0 ? deltas : [digText(item, 'text') ?? ''] });
    } else if (type === 'reasoning') {
      const text = digList(item, 'summary').filter((part) => typeof part === 'string');
      this.#say({ type: 'reasoning', text: text.join('\n'), signature: 'replayed' });
    } else if (type === 'userMessage') {
      // A steer drops the message that was being written.
      this.#deltas = [];
    }
  }

  /** A call shows as an item, as a request to the client, or as both, under one id. */
  toolUse(id: string | undefined, kind: ToolUse['kind'], seen: Json | undefined): ToolUse {
    const known = this.tools.get(id);
    if (known) return known;
    const tool = { kind, seen, asks: [] };
    this.tools.set(id, tool);
    this.#flush({ tool });
    return tool;
  }

  agentUse(agent: AgentUse, seen: Json | undefined, line: number): void {
    this.goesOn();
    const tool: ToolUse = { kind: 'agent', seen, asks: [], agent };
    if (agent.tool === 'wait_agent') this.#waiting = { line, tool };
    else this.#flush({ tool });
  }

  /** An MCP server's question names no item, only the server. */
  lastCallTo(server: string | undefined): ToolUse | undefined {
    return [...this.tools.values()].findLast(
      ({ kind, seen, ended }) => kind === 'mcp' && ended === undefined && digText(seen, 'server') === server,
    );
  }

  /** An item within the reply, which does not end it. */
  inReply(item: JsonObject): void {
    this.#say({ type: 'item', item });
  }

  interrupted(): void {
    const deltas = this.#deltas.splice(0);
    if (deltas.length > 0) this.onOutput({ words: [{ type: 'text', deltas }], ending: 'open' });
  }

  ended(status: string): void {
    this.goesOn();
    if (status === 'failed') this.#flush({ ending: 'failed' });
    else if (status === 'completed' && !this.#exact) this.#flush({});
  }

  providerAnswered(): void {
    this.goesOn();
    this.#exact = true;
    this.#calling = false;
    this.#events = [];
  }

  providerEvent(event: JsonObject, standIn?: JsonObject): void {
    if (standIn) this.#events?.push({ type: event.type, item: standIn });
    else if (isWordEvent(event)) this.#events?.push(event);
    else this.#calling ||= dig(event, 'item', 'call_id') !== undefined;
    if (event.type === 'response.completed' && !this.#calling) this.#flush({});
  }

  #say(action: Action): void {
    if (!this.#exact) this.#words.push(action);
  }

  #flush(end: Partial<Output>): void {
    this.onOutput({ words: this.#words.splice(0), events: this.#events, ...end });
    this.#events = undefined;
  }
}
