import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs';
import path from 'node:path';

/** Records an event. Fields never hold prompts or keys. */
export type EventLog = (event: string, fields?: Record<string, string | number | boolean>) => void;

const MAX_FILE_BYTES = 2 ** 20;
const MAX_FIELD_LENGTH = 500;

/** Appends JSON Lines to `events.jsonl`. Past 1 MiB that file replaces `events.1.jsonl`, so there are two at most. */
export function createEventLog(stateDirectory: string): EventLog {
  const file = path.join(stateDirectory, 'events.jsonl');
  return (event, fields) => {
    const line = JSON.stringify({ version: 1, time: new Date().toISOString(), event, ...fields }, shorten);
    try {
      const size = statSync(file, { throwIfNoEntry: false })?.size;
      if (size === undefined) mkdirSync(stateDirectory, { recursive: true, mode: 0o700 });
      else if (size > MAX_FILE_BYTES) renameSync(file, path.join(stateDirectory, 'events.1.jsonl'));
      appendFileSync(file, `${line}\n`, { mode: 0o600 });
    } catch {
      // A full disk or a read-only folder costs a log line, never a chat.
    }
  };
}

function shorten(_key: string, value: unknown): unknown {
  return typeof value === 'string' ? value.slice(0, MAX_FIELD_LENGTH) : value;
}
