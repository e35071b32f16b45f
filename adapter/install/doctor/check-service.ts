import type { Config } from '../../config/config-schema.js';
import { serviceSocket } from '../../host/service-messages.js';
import { checkSocketPath, socketState } from '../../wire/socket-owner.js';
import { type Finding, findingsAbout } from '../finding.js';

export async function checkService({ sharedExecutors, stateDirectory }: Config, configFile: string): Promise<Finding> {
  const { ok, off, warning } = findingsAbout('service');
  if (!sharedExecutors) return off('Executors are private, so a gateway turn ends with its client.');
  const socket = serviceSocket(stateDirectory, configFile);
  checkSocketPath(socket);
  if ((await socketState(socket)) === 'live') return ok(`Executors are shared through ${socket}.`);
  return warning(
    'Nothing shares executors for this config and Codex home, so a gateway turn ends with its client.',
    'Start or restart `gateway serve`.',
  );
}
