import { CheckFailure, messageOf } from '../../base/errors.js';
import type { Case } from '../../runner/scenario.js';
import type { App } from '../../runner/stage/app.js';
import { ExploredChat } from './explored-chat.js';
import { describeStep, type Sequence, type Step } from './step.js';

const NO_TWIN = 'Only an adapter can take these steps. Each turn must reach the model that the rules name.';

/** A sequence as a case for the runner. */
export const sequenceCase = (name: string, { steps, hasTwin }: Sequence): Case => ({
  name,
  adapterOnly: hasTwin ? undefined : NO_TWIN,
  // Each wait has its own limit, and the sequence decides how many there are.
  timeoutMs: 2 ** 31 - 1,
  body: async (app) => {
    const chats = new Map<string, ExploredChat>();
    for (const step of steps) {
      await perform(step, app, chats).catch((error: unknown) => {
        throw new CheckFailure(`At "${describeStep(step)}": ${messageOf(error)}`);
      });
    }
  },
});

async function perform(step: Step, app: App, chats: Map<string, ExploredChat>): Promise<void> {
  if (step.do === 'restart') return app.restart();
  if (step.do === 'start') return void chats.set(step.chat, await ExploredChat.start(app, step));
  if (step.do === 'fork') return void chats.set(step.chat, await (chats.get(step.from) as ExploredChat).fork(step));
  await (chats.get(step.chat) as ExploredChat)[step.do](step as never);
}
