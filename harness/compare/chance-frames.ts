import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../base/json.js';
import type { Frame } from '../protocol/frames.js';

// Frames that the engine sends in some runs and not in others. No transcript holds them.

/** Whether a frame says only that a running goal is a second older. The engine sends that if the machine is slow enough. */
export function isGoalTick({ method, params }: Frame, earlier: Frame[] = []): boolean {
  if (method !== 'thread/goal/updated' || !params?.turnId) return false;
  const last = earlier.findLast((frame) => frame.method === method)?.params?.goal as JsonObject | undefined;
  const { timeUsedSeconds, updatedAt } = params.goal as JsonObject;
  return (
    last?.timeUsedSeconds !== timeUsedSeconds && isDeepStrictEqual({ ...last, timeUsedSeconds, updatedAt }, params.goal)
  );
}

/** Whether a frame says again that a chat is not loaded. On archiving an open chat, the engine now and then says it twice. */
export function isSecondUnload({ method, params }: Frame, earlier: Frame[] = []): boolean {
  if (method !== 'thread/status/changed' || !isDeepStrictEqual(params?.status, { type: 'notLoaded' })) return false;
  return isDeepStrictEqual(earlier.findLast((frame) => frame.method === method)?.params, params);
}
