import type { Json, JsonObject } from '../../base/json.js';
import type { ModelRequest } from '../../mock/script/model-request.js';
import { call, hold, type Reply, say, think, together } from '../../mock/script/replies.js';
import type { EventMethod, EventOf } from '../../protocol/frames.js';
import { expect } from '../../runner/expect.js';
import type { App } from '../../runner/stage/app.js';
import type { Chat } from '../../runner/stage/chat.js';
import type { Choice, Destination, Step } from './step.js';

type Do<Action extends Step['do']> = Extract<Step, { do: Action }>;

const CLIENT_TOOL: JsonObject = {
  type: 'function',
  name: 'look_up',
  description: 'Looks a word up.',
  inputSchema: { type: 'object', properties: { word: { type: 'string' } } },
};

/** The two ways in which a turn comes to wait for the client: what the model calls, and what the client answers. */
const ASKS = {
  'tool call': {
    tool: 'look_up',
    input: { word: 'plum' },
    method: 'item/tool/call',
    answer: (success: boolean) => ({ success, contentItems: [{ type: 'inputText', text: 'A fruit.' }] }),
  },
  approval: {
    tool: 'exec_command',
    input: { cmd: 'true', login: false, sandbox_permissions: 'require_escalated', justification: 'To test.' },
    method: 'item/commandExecution/requestApproval',
    answer: (agree: boolean) => ({ decision: agree ? 'accept' : 'decline' }),
  },
} as const;

/** Takes the steps of one chat. Each ends with the engine at rest, so that both sides see its frames in one order. */
export class ExploredChat {
  /** As the engine last reported them, to know which notifications a step brings. */
  #settings: { model: string; effort: string | null };
  #running: { id: string; goOn: (agree: boolean) => void } | undefined;

  private constructor(
    private readonly app: App,
    private readonly chat: Chat,
  ) {
    this.#settings = { model: chat.opened.model, effort: chat.opened.reasoningEffort };
  }

  static async start(app: App, { model }: Do<'start'>): Promise<ExploredChat> {
    return new ExploredChat(app, await app.startChat({ model: slugOf(app, model), tools: [CLIENT_TOOL] }));
  }

  async fork({ model, effort, ephemeral }: Do<'fork'>): Promise<ExploredChat> {
    const { app, chat } = this;
    const choice = model === undefined ? {} : { model: slugOf(app, model), config: { model_reasoning_effort: effort } };
    return new ExploredChat(app, await app.open(ephemeral ? 'desktop/side-chat' : 'desktop/fork', { chat }, choice));
  }

  async resume({ shape, effort }: Do<'resume'>): Promise<void> {
    const overrides = effort === undefined ? {} : { config: { model_reasoning_effort: effort } };
    const resuming = this.#expecting('thread/goal/cleared', () =>
      this.app.open(`desktop/${shape}`, { chat: this.chat }, overrides),
    );
    const { model, reasoningEffort } = (await resuming).opened;
    this.#settings = { model, effort: reasoningEffort };
  }

  async turn({ pause, inMode, reaches, ...choice }: Do<'turn'>): Promise<void> {
    const { app, chat } = this;
    const options = { ...this.#choose(choice), shape: inMode ? 'desktop/turn-with-mode' : undefined };
    if (pause === undefined) {
      const turn = await chat.turn({
        ...options,
        replies: [together(think('Let me see.', 'sealed'), say('All ', 'done.'))],
      });
      expect(turn).toMatchObject({ status: 'completed' });
      return this.#check(turn.requests[0], reaches);
    }

    // The response and its message each open with one event, and the third is the first delta.
    const held = hold(say('Half ', 'done.'), 3);
    const reply = pause === 'model' ? held : toolUse(pause, this.#isInCodeMode());
    const asked = this.#script(reply);
    const { id } = await chat.begin({ ...options, replies: [] });
    this.#check(await asked, reaches);
    const frame = await chat.waitFor(
      pause === 'model' ? 'item/agentMessage/delta' : ASKS[pause].method,
      ({ turnId }) => turnId === id,
    );
    const answer = (result: Json): void => {
      void this.#script(say('Done.'));
      app.answer(frame as { id: string }, result);
    };
    this.#running = { id, goOn: pause === 'model' ? held.release : (agree) => answer(ASKS[pause].answer(agree)) };
  }

  async finish({ agree }: Do<'finish'>): Promise<void> {
    this.#running?.goOn(agree);
    await this.#ended('completed');
  }

  async interrupt(): Promise<void> {
    await this.chat.play('desktop/interrupt', { turn: this.#running?.id });
    await this.#ended('interrupted');
  }

  async steer(): Promise<void> {
    const asked = this.#script(say('Briefly done.'));
    await this.chat.play('desktop/steer', { turn: this.#running?.id, text: 'Be brief.' });
    await asked;
    await this.#ended('completed');
  }

  async pick({ refused, ...choice }: Choice & { refused?: boolean }): Promise<void> {
    const pick = (): Promise<unknown> =>
      this.chat.play('desktop/pick-model', { model: slugOf(this.app, choice.model), effort: choice.effort });
    if (refused) return expect(pick()).rejects.toThrow('was refused');
    const before = JSON.stringify(this.#settings);
    const { model, effort } = this.#choose(choice);
    if (JSON.stringify(this.#settings) === before) await pick();
    else
      await this.#expecting(
        'thread/settings/updated',
        pick,
        ({ threadSettings: now }) => now.model === model && now.effort === effort,
      );
  }

  /** A goal of two turns. Another model is picked during the first, and the goal is cleared during the second. */
  async goal({ reaches, ...choice }: Do<'goal'>): Promise<void> {
    const { app, chat } = this;
    const [first, second] = [hold(say('Half done.')), hold(say('Done.'))];
    app.upstream.script.add([first, second], chat.id);
    await chat.play('desktop/goal');
    this.#check(await app.upstream.reached(first), reaches[0]);
    await this.pick(choice);
    first.release();
    this.#check(await app.upstream.reached(second), reaches[1]);
    await this.#expecting('thread/goal/cleared', () => chat.play('desktop/clear-goal'));
    second.release();
    expect([await chat.turnEnd(), await chat.turnEnd()]).toMatchObject([
      { status: 'completed' },
      { status: 'completed' },
    ]);
  }

  async read(): Promise<void> {
    expect(await this.chat.play('desktop/read')).toMatchObject({ thread: { id: this.chat.id } });
    await this.chat.play('desktop/history');
  }

  async rename(): Promise<void> {
    await this.#expecting('thread/name/updated', () => this.chat.play('desktop/rename', { name: 'A name' }));
  }

  /** Does something, and waits for a notification that comes of it and not of an earlier step. */
  async #expecting<Method extends EventMethod, Result>(
    method: Method,
    act: () => Promise<Result>,
    test: (params: EventOf<Method>['params']) => boolean = () => true,
  ): Promise<Result> {
    const earlier = new Set(this.chat.seen(method));
    const result = await act();
    await this.chat.waitFor(method, (params) => !earlier.has(params) && test(params));
    return result;
  }

  #choose({ model, effort }: Choice): Choice {
    const slug = slugOf(this.app, model);
    this.#settings = { model: slug ?? this.#settings.model, effort: effort ?? this.#settings.effort };
    return { model: slug, effort };
  }

  async #script(reply: Reply): Promise<ModelRequest | undefined> {
    const { upstream } = this.app;
    return (await upstream.used(upstream.script.add([reply], this.chat.id)).catch(() => []))[0];
  }

  async #ended(status: string): Promise<void> {
    expect(await this.chat.turnEnd(this.#running?.id)).toMatchObject({ status });
  }

  #isInCodeMode(): boolean {
    return this.app.native.rows.find(({ slug }) => slug === this.#settings.model)?.tool_mode === 'code_mode_only';
  }

  /** A native chat's model is the engine's business, and the comparison judges it. */
  #check(request: ModelRequest | undefined, { kind, model = '', effort }: Destination): void {
    const [provider] = this.app.upstream.config.providers;
    const asked = this.app.side === 'adapter' ? provider?.models[model]?.upstream : model;
    const turn = { status: 'completed', requests: request ? [request] : [] };
    expect(turn).toReachUpstream(kind === 'native' ? { to: 'native' } : { to: provider?.id, model: asked, effort });
  }
}

const slugOf = ({ native }: App, model: string | undefined): string | undefined =>
  model === 'default' || model === 'other' ? native[model] : model;

function toolUse(ask: keyof typeof ASKS, inCodeMode: boolean): Reply {
  const { tool, input } = ASKS[ask];
  if (!inCodeMode) return call(tool, input);
  // A script that waits longer than its yield time returns to the model without its result.
  return call(
    'exec',
    `// @exec: {"yield_time_ms": 600000}\nawait tools.${tool}(${JSON.stringify(input)}); text('Done.');`,
  );
}
