import { existsSync } from 'node:fs';
import { UserError } from '../../base/errors.js';
import { resolvePath } from '../../base/resolve-path.js';
import { shellWord } from '../../base/shell-word.js';
import { appEngine, followAppUpdate } from '../../engines/engine-paths.js';
import { type Finding, findingsAbout } from '../finding.js';
import { checkWrapper, type Registration } from '../registration.js';
import { readWrapper, removeWrapper, type Wrapper, writeWrapper } from '../wrapper.js';
import { LOGIN_AGENT, loginSession, VARIABLE } from './login-session.js';

const wrapperFile = (): string => resolvePath('~/.local/share/lockstep/codex');

/** Has the desktop app start the adapter, through `CODEX_CLI_PATH`. */
export const desktopRegistration: Registration = {
  async register(target) {
    const file = wrapperFile();
    const session = loginSession();
    const other = [await session?.get(), process.env[VARIABLE]].find((value) => value && value !== file);
    if (other) {
      throw new UserError(`${VARIABLE} is already ${other}, so it is left alone. Remove the tool that set it first.`);
    }
    await writeWrapper(file, { ...target, ssh: false });
    await session?.set(file);
    const next = session
      ? 'Registered. Quit the Codex app and open it again.'
      : `Wrote ${file}. Start the Codex app with ${VARIABLE}=${shellWord(file)} in its environment.`;
    const [doubt] = checkAppEngine(target);
    return `${doubt ? `${doubt.message} ${doubt.fix}` : `The app will run ${target.engine}.`}\n${next}`;
  },

  async status() {
    const file = wrapperFile();
    const wrapper = readWrapper(file);
    if (!wrapper) return [findingsAbout('desktop').off('Not registered.')];
    return [checkWrapper('desktop', file, wrapper), ...checkAppEngine(wrapper), ...(await checkVariable(file))];
  },

  async unregister() {
    const session = loginSession();
    await session?.release(wrapperFile());
    if (!(await removeWrapper(wrapperFile()))) return 'Not registered. There is nothing to remove.';
    return `Unregistered. Quit the Codex app and open it again${session ? '' : ` without ${VARIABLE}`}.`;
  },
};

/** An app expects the engine that it came with, so another one is worth a word unless the user asked for it. */
function checkAppEngine({ engine, chosen }: Pick<Wrapper, 'engine' | 'chosen'>): Finding[] {
  const { warning } = findingsAbout('desktop');
  const own = appEngine();
  if (chosen || own === followAppUpdate(engine)) return [];
  const register = '`gateway desktop register`';
  return [
    own === undefined
      ? warning(
          `No Codex app was found, so the wrapper runs ${engine}, which may not be the version that the app expects.`,
          `Run ${register} again once the app is installed, or give it the app's engine as --codex.`,
        )
      : warning(
          `The wrapper runs ${engine}, but the app's own engine is ${own}.`,
          `Run ${register} again, with --codex if you want to keep the other one.`,
        ),
  ];
}

async function checkVariable(file: string): Promise<Finding[]> {
  const { warning, failure } = findingsAbout('desktop');
  const session = loginSession();
  const value = session ? await session.get() : process.env[VARIABLE];
  const again = 'Run `gateway desktop register` again.';
  if (value && value !== file) {
    return [failure(`${VARIABLE} is ${value}, so the app starts that.`, `Remove the tool that set it. ${again}`)];
  }
  if (!session) {
    return value ? [] : [warning(`${VARIABLE} is not set here.`, `Start the app with ${VARIABLE}=${shellWord(file)}.`)];
  }
  if (!value) return [failure(`${VARIABLE} is not set, so the app starts its own engine.`, again)];
  return existsSync(resolvePath(LOGIN_AGENT)) ? [] : [warning(`${VARIABLE} will not be set at the next login.`, again)];
}
