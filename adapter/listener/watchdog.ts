import { spawn } from 'node:child_process';

/**
 * Waits for the end of its input, then ends the process group `$0` and removes the folder `$1`. An orphan that has ended
 * takes signals until it is reaped, which a container's first process may do late or never, so its state is read too.
 */
export const WATCHDOG = `read -r _
for signal in TERM TERM 0 0 0 0 0 0 0 0 0; do
  kill -s "$signal" -- "-$0" || break
  command -p sleep 0.2
  command -p grep -qs '^State:.Z' "/proc/$0/status" && break
done
kill -s KILL -- "-$0"
command -p rm -rf -- "$1"`;

/**
 * A listening engine ignores the end of its input, so it would outlive us if we were killed. A watchdog ends it then.
 * Gives the function that dismisses the watchdog, and waits until it has gone.
 */
export function startWatchdog(pid: number | undefined, folder: string): () => Promise<unknown> {
  const words = ['-c', WATCHDOG, String(pid), folder];
  const watchdog = spawn('/bin/sh', words, { detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  const gone = new Promise((resolve) => watchdog.on('exit', resolve).on('error', resolve));
  return () => {
    if (watchdog.pid !== undefined) watchdog.kill('SIGKILL');
    return gone;
  };
}
