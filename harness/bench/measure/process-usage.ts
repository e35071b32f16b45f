import { readdirSync, readFileSync } from 'node:fs';

/** The CPU time that the live threads of one process have used, without its children's. Linux only. */
export function cpuMs(pid: number): number {
  const nanoseconds = readdirSync(`/proc/${pid}/task`).map((thread) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')),
  );
  return nanoseconds.reduce((sum, time) => sum + time, 0) / 1e6;
}

/** The CPU time of this process's children that have ended, with that of their own. Linux only. */
export function childrenCpuMs(): number {
  const [user = 0, system = 0] = readFileSync('/proc/self/stat', 'utf8').split(') ')[1]?.split(' ').slice(13) ?? [];
  return (Number(user) + Number(system)) * 10;
}

/** A process's resident memory: `VmHWM` is its peak, `VmRSS` what it holds now. Linux only. */
export function memoryMb(pid: number, field: 'VmHWM' | 'VmRSS' = 'VmHWM'): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}
