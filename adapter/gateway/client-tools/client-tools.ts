import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { DynamicToolSpec } from '#protocol/v2';
import { BoundedMap } from '../../base/bounded-map.js';
import { parseObject } from '../../base/json.js';

const dayMs = 86_400_000;

type Specs = readonly DynamicToolSpec[] | undefined;

/** Finds chats' client tools, at need in the first line of a rollout. No engine API returns them, and they never change. */
export class ClientTools {
  readonly #remembered = new BoundedMap<string, Specs>(256);

  constructor(private readonly host: { codexHome: string; clientTools: (threadId: string) => Specs }) {}

  /** Undefined if there is no record of the chat. */
  async of(threadId: string): Promise<Specs> {
    const known = this.host.clientTools(threadId) ?? this.#remembered.get(threadId);
    if (known) return known;

    const file = await this.#findRollout(threadId);
    const meta = file && (parseObject(await firstLine(file))?.payload as { dynamic_tools?: DynamicToolSpec[] });
    if (!meta) return undefined;
    const tools = meta.dynamic_tools ?? [];
    this.#remembered.set(threadId, tools);
    return tools;
  }

  /** A rollout is filed by the local date of its start. A thread id begins with that instant, so three folders cover it. */
  async #findRollout(threadId: string): Promise<string | undefined> {
    if (!/^[\da-f]{8}-[\da-f]{4}-7[\da-f-]{21}$/.test(threadId)) return undefined;
    const startedAt = Number.parseInt(threadId.slice(0, 13).replace('-', ''), 16);
    for (const offset of [0, -dayMs, dayMs]) {
      const date = new Date(startedAt + offset).toISOString().slice(0, 10);
      const folder = path.join(this.host.codexHome, 'sessions', ...date.split('-'));
      const names = await readdir(folder).catch(() => []);
      const name = names.find((candidate) => candidate.includes(threadId) && candidate.endsWith('.jsonl'));
      if (name) return path.join(folder, name);
    }
    return undefined;
  }
}

async function firstLine(file: string): Promise<string> {
  const input = createReadStream(file);
  try {
    for await (const line of createInterface(input)) return line;
    return '';
  } finally {
    input.destroy();
  }
}
