import { rm } from 'node:fs/promises';
import { execa } from 'execa';
import { UserError } from '../../base/errors.js';
import { writePrivateFile } from '../../base/private-files.js';
import { resolvePath } from '../../base/resolve-path.js';
import { programsNamed } from '../../engines/engine-paths.js';

export const VARIABLE = 'CODEX_CLI_PATH';
export const LOGIN_AGENT = '~/Library/LaunchAgents/dev.lockstep.desktop.plist';

/** The `CODEX_CLI_PATH` that apps get when they are started from the Dock. */
interface LoginSession {
  get: () => Promise<string | undefined>;
  /** Sets it now, and at each later login at which no other tool has set it first. */
  set: (value: string) => Promise<void>;
  /** Stops setting it at login, and unsets it if it still has this value. */
  release: (value: string) => Promise<void>;
}

/** Every call to macOS is made here. Undefined on a system without `launchctl`. */
export function loginSession(): LoginSession | undefined {
  const [launchctl] = programsNamed('launchctl');
  if (launchctl === undefined) return undefined;

  const run = async (...args: string[]): Promise<void> => {
    const { failed, stderr, shortMessage } = await execa(launchctl, args, { reject: false });
    if (!failed) return;
    throw new UserError(`launchctl ${args[0]} failed: ${stderr || shortMessage}. Run this in a terminal on the Mac.`);
  };
  // Some versions answer an unset variable with exit code 1.
  const get = async (): Promise<string | undefined> =>
    (await execa(launchctl, ['getenv', VARIABLE], { reject: false })).stdout || undefined;

  return {
    get,
    async set(value) {
      await run('setenv', VARIABLE, value);
      await writePrivateFile(resolvePath(LOGIN_AGENT), loginAgent(launchctl, value));
    },
    async release(value) {
      await rm(resolvePath(LOGIN_AGENT), { force: true });
      if ((await get()) === value) await run('unsetenv', VARIABLE);
    },
  };
}

function loginAgent(launchctl: string, value: string): string {
  const script = `[ ! -x "$1" ] || [ -n "$("$0" getenv ${VARIABLE})" ] || "$0" setenv ${VARIABLE} "$1"`;
  const escape = (text: string): string => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>dev.lockstep.desktop</string>
  <key>RunAtLoad</key><true/>
  <key>ProgramArguments</key>
  <array>
${['/bin/sh', '-c', script, launchctl, value].map((word) => `    <string>${escape(word)}</string>`).join('\n')}
  </array>
</dict>
</plist>
`;
}
