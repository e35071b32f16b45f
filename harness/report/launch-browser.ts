import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Browser } from 'playwright-core';
import { CannotRun, messageOf } from '../base/errors.js';

const NAMES = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser'];
const MAC_APPS = ['Google Chrome', 'Chromium'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

export const NO_BROWSER = 'No Chromium or Chrome was found. Install one, or set LOCKSTEP_BROWSER to its path.';

/** The machine's own Chromium or Chrome. Lockstep downloads none. */
export function findBrowser({ LOCKSTEP_BROWSER, PATH = '' } = process.env): string | undefined {
  const onPath = NAMES.flatMap((name) => PATH.split(path.delimiter).map((folder) => path.join(folder, name)));
  return (LOCKSTEP_BROWSER ? [LOCKSTEP_BROWSER] : [...onPath, ...MAC_APPS]).find((file) => existsSync(file));
}

export async function launchBrowser(): Promise<Browser> {
  const executablePath = findBrowser();
  if (executablePath === undefined) throw new CannotRun(NO_BROWSER);
  const { chromium } = await import('playwright-core');
  // It only ever shows a local file, so no name needs to resolve.
  return chromium
    .launch({ executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND'] })
    .catch((error: unknown) => {
      throw new CannotRun(
        `${executablePath} did not start: ${messageOf(error).split('\n', 1).join('')}. Set LOCKSTEP_BROWSER to a Chromium that does.`,
      );
    });
}
