import { createLogUpdate } from 'log-update';
import { paint } from '../base/paint.js';
import type { RunObserver } from '../evidence/run-plans.js';

const MARKS = { pass: ['green', '✓'], fail: ['red', '✗'], error: ['yellow', '!'] } as const;

/** Prints each case to stderr as it ends. A terminal also shows the running ones. */
export function progress(): RunObserver {
  const live = process.stderr.isTTY ? createLogUpdate(process.stderr, { showCursor: true }) : undefined;
  const running = new Set<string>();
  let [done, total] = [0, 0];
  const redraw = (): void => {
    if (done < total)
      live?.(
        [...[...running].map((title) => paint('dim', `… ${title}`, process.stderr)), `${done} of ${total}`].join('\n'),
      );
  };

  return {
    begin: (count) => (total += count),
    caseBegin: (scenario, name) => {
      running.add(`${scenario.name} › ${name}`);
      redraw();
    },
    caseEnd: (scenario, { name, verdict, durationMs, sides }) => {
      const title = `${scenario.name} › ${name}`;
      const [colour, mark] = MARKS[verdict];
      running.delete(title);
      done++;
      live?.clear();
      // A case that never started has nothing of its own to say.
      if (Object.keys(sides).length > 0) {
        process.stderr.write(
          `${paint(colour, mark, process.stderr)} ${title} ${paint('dim', `${durationMs} ms`, process.stderr)}\n`,
        );
      }
      for (const [side, { kept }] of Object.entries(sides)) if (kept) process.stderr.write(`  ${side} home: ${kept}\n`);
      redraw();
    },
  };
}
