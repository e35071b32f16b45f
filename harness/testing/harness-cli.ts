import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { execaNode } from 'execa';
import { packagePath } from '../base/paths.js';
import { processesIn } from '../engines/processes.js';

/** The built `harness` command, in a folder of its own that the test removes. */
export function harnessCli(t) {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), 'cli-')));
  const at = (...names) => path.join(folder, ...names);
  mkdirSync(at('tmp'));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));

  return {
    at,
    run: (args, env = {}) =>
      execaNode(packagePath('dist/harness/cli/main.js'), args, {
        cwd: folder,
        env: { HOME: at('home'), CODEX_HOME: undefined, TMPDIR: at('tmp'), NO_COLOR: '1', ...env },
        nodeOptions: [],
        reject: false,
      }),
    write: (name, text, mode = 0o644) => {
      mkdirSync(path.dirname(at(name)), { recursive: true });
      writeFileSync(at(name), text, { mode });
      return at(name);
    },
    json: (name) => JSON.parse(readFileSync(at(name), 'utf8')),
    /** The private homes and processes that runs have left behind. */
    leftovers: () => [
      ...readdirSync(at('tmp')).filter((name) => name.startsWith('lockstep')),
      ...processesIn(at('tmp')).map(({ command }) => command),
    ],
  };
}

/** The text of a scenario file with these cases. */
export const scenarioFile = (cases) => `
import { call, expect, hold, say, scenario } from ${JSON.stringify(packagePath('dist/harness/index.js'))};
export default scenario('mine', 'It holds.', (test) => { ${cases} });`;
