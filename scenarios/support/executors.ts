import type { App } from '../../harness/index.js';
import { enginesOf } from '../../harness/runner/stage/app.js';

/** The process ids of the engines that run gateway chats. */
export const executorsOf = (app: App): number[] => enginesOf(app).executors.map(({ pid }) => pid);

export const nativeEngineOf = (app: App): number => enginesOf(app).native[0]?.pid as number;
