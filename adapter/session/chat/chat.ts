import type { ModeKind } from '#protocol';
import type {
  ThreadSettingsUpdateParams,
  ThreadStartParams,
  ThreadStartResponse,
  ThreadStatus,
  TurnStartParams,
} from '#protocol/v2';
import { StateHolder } from '../../base/state-holder.js';
import type { Engine } from '../../engines/engine.js';
import { Executor } from '../../host/executor.js';
import type { ClientRequest, Reply, OnReply, RequestMethod } from '../../wire/messages.js';
import { requestedModel } from './model-choice.js';
import { type Selection, type Settings, withChanges } from './sticky-settings.js';

const MAX_DESCRIPTIONS = 256;

/**
 * - `empty`: it has no history, so it can still change kind.
 * - `open`: it has a history.
 * - `moving`: another engine is being given its name and settings, which are no news to the client.
 * - `lost`: its engine has gone. It is reopened when it is next needed.
 * - `reopened`: it has had no turn on its new executor, and so has not got its environments back.
 */
export type Phase = Settled['phase'] | 'moving' | 'lost';

/** What a chat is, apart from a move or a loss. It returns to this after either. */
type Settled = { phase: 'empty'; descriptions: Description[] } | { phase: 'open' | 'reopened' };

/** A request that gave an empty chat a name or the like. A chat that changes kind is sent these again. */
interface Description {
  method: RequestMethod;
  params: object;
}

/** All but the owner see a chat's fields as read-only, and change it by telling it what has happened. */
export type Chat = Readonly<LoadedChat>;

/** A chat that an engine has loaded, as far as one session has seen. */
export class LoadedChat extends StateHolder {
  model: string | undefined;
  /** The engine's name for its provider. */
  provider: string | undefined;
  mode: ModeKind | undefined;
  status: ThreadStatus | undefined;
  /** The turn that is running. */
  turnId: string | undefined;
  /** The parameters that the client opened it with. An engine opens its sub-agents by itself. */
  opening: ThreadStartParams | undefined;
  /** What the client has changed since. */
  settings: Settings = {};
  #settled: Settled = { phase: 'open' };
  #isMoving = false;
  #endedTurnId: string | undefined;
  /** A gateway chat's workspace roots as they were last stated, and its folder at that time. */
  #workspace: { roots: string[]; cwd: string } | undefined;

  constructor(
    /** The id that its engine knows. */
    readonly id: string,
    public engine: Engine,
  ) {
    super();
  }

  get phase(): Phase {
    if (this.#isMoving) return 'moving';
    return this.engine.isOpen ? this.#settled.phase : 'lost';
  }

  /** Whether it has no history. Unlike the phase, this also holds while it is moving or lost. */
  get isEmpty(): boolean {
    return this.#settled.phase === 'empty';
  }

  get isNative(): boolean {
    return !(this.engine instanceof Executor);
  }

  get descriptions(): readonly Description[] {
    return this.#settled.phase === 'empty' ? this.#settled.descriptions : [];
  }

  /** The environments that the client selected and its engine does not have, since an engine saves none. */
  get lostEnvironments(): Settings['environments'] {
    return !this.engine.isOpen || this.#settled.phase === 'reopened' ? this.settings.environments : undefined;
  }

  get cwd(): string | undefined {
    return this.settings.cwd ?? this.#workspace?.cwd ?? this.opening?.cwd ?? undefined;
  }

  /**
   * The writable roots to reopen it with, since no settings update can give them back. When a chat changes folder, the
   * engine moves the root that was its folder along with it.
   */
  get roots(): string[] | undefined {
    return this.#workspace?.roots.map((root) => (root === this.#workspace?.cwd ? (this.cwd ?? root) : root));
  }

  /** One update that gives it its settings back on another engine. Undefined if it has none. */
  get restoringUpdate(): ThreadSettingsUpdateParams | undefined {
    const { id, settings, model } = this;
    if (Object.keys(settings).length === 0) return undefined;
    const mode = settings.collaborationMode;
    const collaborationMode = mode && model ? { ...mode, settings: { ...mode.settings, model } } : undefined;
    return { ...settings, threadId: id, collaborationMode };
  }

  // What the client asks for. It counts at once, since the next request may not wait for this one's reply.
  // Each method gives the handler for that reply, which takes back what the engine refused.

  /** For any request that gives it a history, and so ties it to its kind. */
  fill(): OnReply {
    const before = this.#settled;
    this.#leave('empty');
    return ({ ok }) => {
      if (before.phase === 'empty' && !ok && this.turnId === undefined) this.#settled = before;
      else this.#leave('empty');
    };
  }

  describe(request: ClientRequest): OnReply {
    const settled = this.#settled;
    return ({ ok }) => {
      if (!ok || settled.phase !== 'empty') return;
      settled.descriptions.push({ method: request.method as RequestMethod, params: request.params });
      if (settled.descriptions.length > MAX_DESCRIPTIONS) settled.descriptions.shift();
    };
  }

  change(params: Settings & Selection): OnReply {
    const [before, named] = [this.model, requestedModel(params)];
    this.model = named ?? before;
    return ({ ok }) => {
      if (ok) this.settings = withChanges(this.settings, params);
      else if (this.model === named) this.model = before;
    };
  }

  startTurn(params: TurnStartParams): OnReply {
    const [filled, changed] = [this.fill(), this.change(params)];
    return (reply) => {
      filled(reply);
      changed(reply);
      if (!reply.ok) return;
      // The client waits for this turn's end from now on, even if the engine dies before it announces the start.
      this.turnFound(reply.read('turn', 'id') as string | undefined);
      this.#leave('reopened');
      this.#noteRoots(params.runtimeWorkspaceRoots);
    };
  }

  // What its engine says.

  loadedBy(engine: Engine): void {
    this.engine = engine;
  }

  /** Takes the reply to a start, a resume or a fork. */
  opened(reply: Reply, opening: ThreadStartParams): void {
    const { environments } = this.opening ? this.settings : opening;
    this.settings = withChanges(this.settings, { ...(this.opening && permissionsIn(reply)), environments });
    // A resume may carry a whole history, which is no use once the engine has saved it.
    this.opening ??= { ...opening, history: undefined } as ThreadStartParams;
    this.model = reply.read('model') as string;
    this.provider = reply.read('modelProvider') as string;
    if (this.isNative) return;
    this.status = reply.read('thread', 'status') as ThreadStatus;
    this.mode = reply.read('collaborationMode', 'mode') as ModeKind;
    this.#noteRoots(reply.read('runtimeWorkspaceRoots') as string[], reply.read('cwd') as string);
  }

  /** It has just been started. If that was to change its kind, it goes on from its `former` self. */
  started(former?: Pick<Chat, 'settings' | 'descriptions'>): void {
    this.settings = former?.settings ?? this.settings;
    this.#settled = { phase: 'empty', descriptions: [...(former?.descriptions ?? [])] };
  }

  noteStatus(status: ThreadStatus): void {
    this.status = status;
  }

  noteModel(model: string | undefined, mode = this.mode): void {
    this.model = model;
    this.mode = mode;
  }

  turnStarted(id: string): void {
    this.turnId = id;
    this.#leave('empty');
  }

  /** A reply names a running turn. Its notifications may have come first. */
  turnFound(id: string | undefined): void {
    if (id !== this.#endedTurnId) this.turnId ??= id;
  }

  turnEnded(id: string): void {
    this.#endedTurnId = id;
    if (this.turnId === id) this.turnId = undefined;
  }

  // What the adapter does to it.

  beginMove(): void {
    this.#isMoving = true;
  }

  endMove(): void {
    this.#isMoving = false;
  }

  reopened(): void {
    if (!this.isEmpty) this.#settled = { phase: 'reopened' };
  }

  #leave(phase: Settled['phase']): void {
    if (this.#settled.phase === phase) this.#settled = { phase: 'open' };
  }

  #noteRoots(roots: string[] | null | undefined, cwd = this.cwd): void {
    if (roots && cwd) this.#workspace = { roots, cwd };
  }
}

/** A resume of a loaded chat may change these or be ignored, and only its reply says which. */
function permissionsIn(reply: Reply): Settings {
  const { cwd, approvalPolicy, approvalsReviewer, sandbox, activePermissionProfile } =
    reply.result() as ThreadStartResponse;
  const access = activePermissionProfile ? { permissions: activePermissionProfile.id } : { sandboxPolicy: sandbox };
  return { cwd, approvalPolicy, approvalsReviewer, ...access };
}
