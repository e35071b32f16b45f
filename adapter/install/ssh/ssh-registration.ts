import { errorMessage } from '../../base/errors.js';
import { checkSocketPath, socketState } from '../../wire/socket-owner.js';
import { type Finding, findingsAbout } from '../finding.js';
import { checkWrapper, type Registration } from '../registration.js';
import { isTaken, readWrapper, removeWrapper, writeWrapper } from '../wrapper.js';
import { controlSocket, sshCommand } from './control-socket.js';

const { ok, off, failure } = findingsAbout('ssh');

/** Has the desktop app on another machine start the adapter on this one. */
export const sshRegistration: Registration = {
  async register(target) {
    checkSocketPath(controlSocket(target.config));
    await writeWrapper(sshCommand(), { ...target, ssh: true });
    return `Registered ${sshCommand()}. Connect to this machine again in the Codex app.`;
  },

  async status() {
    const file = sshCommand();
    if (isTaken(file)) return [off(`Not registered. ${file} is another program.`)];
    const wrapper = readWrapper(file);
    if (!wrapper) return [off('Not registered.')];
    return [checkWrapper('ssh', file, wrapper), await checkListener(controlSocket(wrapper.config))];
  },

  async unregister() {
    const file = sshCommand();
    if (await removeWrapper(file)) return `Moved ${file} to the trash. Its listener ends once nobody uses it.`;
    return `Not registered. ${isTaken(file) ? `${file} is another program, and stays.` : 'There is nothing to remove.'}`;
  },
};

async function checkListener(socket: string): Promise<Finding> {
  try {
    checkSocketPath(socket);
  } catch (error) {
    return failure('The listener cannot start.', errorMessage(error));
  }
  const state = await socketState(socket);
  if (state === 'foreign') return failure(`${socket} was not made by Lockstep.`, 'Remove it if nothing uses it.');
  return ok(state === 'live' ? `The listener is running at ${socket}.` : 'The next connection starts the listener.');
}
