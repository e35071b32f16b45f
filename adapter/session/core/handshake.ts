import type { InitializeParams } from '#protocol';
import type { Engine } from '../../engines/engine.js';
import { invalidRequest } from '../../wire/rpc-error.js';

/** How the client introduced itself to the native engine. */
export class Handshake {
  #params: InitializeParams | undefined;
  #unwanted = new Set<string>();
  #answered: Promise<unknown> = Promise.resolve();

  constructor(private readonly observed: readonly string[]) {}

  /** Notes an `initialize` on its way. The function that it gives takes the outcome. */
  begin(params: InitializeParams): (ok: boolean) => void {
    let finish: () => void;
    this.#answered = new Promise<void>((resolve) => (finish = resolve));
    return (ok) => {
      if (ok) {
        this.#params = params;
        this.#unwanted = new Set(params.capabilities?.optOutNotificationMethods);
      }
      finish();
    };
  }

  /** Whether this is OpenAI's terminal client. */
  get isTerminal(): boolean {
    return this.#params?.clientInfo?.name === 'codex-tui';
  }

  wants(method: string): boolean {
    return !this.#unwanted.has(method);
  }

  /** Waits for the native engine's answer. Two engines that start together on a new home race for its database. */
  async done(): Promise<InitializeParams> {
    await this.#answered;
    if (!this.#params) throw invalidRequest('Not initialized');
    return this.#params;
  }

  async repeatTo(executor: Engine): Promise<void> {
    const { capabilities, ...params } = await this.done();
    const optOutNotificationMethods = [...this.#unwanted].filter((method) => !this.observed.includes(method));
    await executor.call('initialize', {
      ...params,
      capabilities: capabilities && { ...capabilities, optOutNotificationMethods },
    });
    executor.write(Buffer.from('{"method":"initialized"}\n'));
  }
}
