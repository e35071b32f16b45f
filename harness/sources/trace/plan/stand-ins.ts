import { digText } from '../../../base/json.js';
import { threadOf } from '../../../protocol/frames.js';
import { spawnsIn } from './agent-use.js';
import { modelOf } from './aliases.js';
import type { Step } from './steps.js';

/** A chat that the trace uses and does not make: an older one. */
export interface StandIn {
  chat: string;
  line: number;
  model?: string;
  effort?: string;
  archived: boolean;
}

export function findStandIns(steps: Step[]): StandIn[] {
  const made = new Set<string | undefined>([undefined, ...spawnsIn(steps).flatMap(({ chats }) => chats)]);
  const standIns = new Map<string | undefined, StandIn>();
  for (const { line, request, reply } of steps.filter((step) => step.kind === 'call')) {
    const chat = threadOf(request.params);
    if (reply?.error) continue;
    if (chat !== undefined && !made.has(chat)) {
      standIns.set(chat, { chat, line, archived: request.method === 'thread/unarchive' });
    }
    made.add(chat).add(threadOf(reply?.result)).add(digText(reply?.result, 'reviewThreadId'));

    // The first resume, or a fork that names no model, shows what the chat had saved.
    const shows = request.method === 'thread/resume' || (request.method === 'thread/fork' && !modelOf(request.params));
    const standIn = shows ? standIns.get(chat) : undefined;
    if (standIn === undefined || standIn.model !== undefined) continue;
    standIn.model = digText(reply?.result, 'model');
    standIn.effort = digText(reply?.result, 'reasoningEffort');
  }
  return [...standIns.values()];
}
