import writeFileAtomic from 'write-file-atomic';
import { type Entry, type Header, TRACE_VERSION } from '../../protocol/trace-format.js';
import type { SideResult } from '../../runner/run-side.js';

/** Saves the traffic of one side of a case as a trace that `harness replay` plays again. */
export async function writeTrace(
  file: string,
  { wire }: SideResult,
  header: Pick<Header, 'about' | 'adapterOnly'>,
): Promise<void> {
  const entries = wire.flatMap((entry): Entry[] => {
    const { method, params } = entry.frame;
    if (method !== 'initialize') return [entry];
    return [{ traceVersion: TRACE_VERSION, source: 'generated', client: params?.clientInfo, ...header }, entry];
  });
  await writeFileAtomic(file, entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
}
