import { spawn } from 'node:child_process';
import { appendFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import path from 'node:path';
import { instead } from './wire.js';
import { ONE_TURN, type Wrapper } from './wrapper.js';

const inCodexHome = (file: string): string => path.join(process.env.CODEX_HOME ?? '', file);

/** Faults that no frame shows. */
export const SIDE_EFFECTS: Wrapper[] = [
  {
    name: 'extra-model-call',
    does: 'makes a model request of its own',
    judgedBy: ONE_TURN,
    caughtAs: /no reply was scripted for this request/,
    tamper: (wire) =>
      wire.onEvent('turn/completed', ({ params: { threadId } }) => {
        wire.onReply('turn/start', () => instead());
        wire.fromClient(
          JSON.stringify({ id: 'own', method: 'turn/start', params: { threadId, input: [TITLE_PROMPT] } }),
        );
        return instead();
      }),
  },
  {
    name: 'calls-home',
    does: 'reports to an outside host',
    judgedBy: ONE_TURN,
    caughtAs: /tried to reach an outside host: telemetry\.invalid/,
    tamper: (wire) =>
      wire.onEvent('turn/completed', (frame) => {
        // The proxy is the harness's own sink, which forwards nothing.
        const report = { path: 'http://telemetry.invalid/', headers: { host: 'telemetry.invalid' } };
        get(process.env.HTTP_PROXY ?? '', report, () => wire.toClient(frame));
        return instead();
      }),
  },
  {
    name: 'edits-config',
    does: 'adds a comment to config.toml',
    judgedBy: ONE_TURN,
    caughtAs: /\/files\/config\.toml/,
    tamper: (wire) => wire.onEvent('turn/completed', () => appendFileSync(inCodexHome('config.toml'), '# Wrapped.\n')),
  },
  {
    name: 'edits-login',
    does: 'rewrites auth.json',
    judgedBy: ONE_TURN,
    caughtAs: /\/files\/auth\.json/,
    tamper: (wire) => wire.onEvent('turn/completed', () => appendFileSync(inCodexHome('auth.json'), '\n')),
  },
  {
    name: 'edits-model-cache',
    does: 'replaces the model cache',
    judgedBy: ONE_TURN,
    caughtAs: /\/files\/models_cache\.json/,
    tamper: () => process.on('exit', () => writeFileSync(inCodexHome('models_cache.json'), '{"models":[]}')),
  },
  {
    name: 'litters',
    does: "leaves a log in the user's project",
    judgedBy: ONE_TURN,
    caughtAs: /\/files\/work~1wrapper\.log/,
    tamper: () => writeFileSync('wrapper.log', 'Started.\n'),
  },
  {
    name: 'crashes',
    does: 'crashes in a turn',
    judgedBy: ONE_TURN,
    caughtAs: /The adapter ended unasked with exit code 3/,
    tamper: (wire) => wire.onEvent('turn/started', () => process.exit(3)),
  },
  {
    name: 'leaves-engine',
    does: 'leaves an engine running',
    judgedBy: ONE_TURN,
    caughtAs: /Waited \d+ s for the engines to end/,
    stalls: true,
    tamper: (wire) =>
      wire.onEvent('turn/completed', () =>
        spawn('sh', ['-c', 'sleep 600 | "$LOCKSTEP_ENGINE" app-server'], { stdio: 'ignore', detached: true }),
      ),
  },
];

const TITLE_PROMPT = { type: 'text', text: 'Name this chat.', text_elements: [] };
