import { errorMessage } from '../../base/errors.js';
import { defaultStateDirectory } from '../../config/default-paths.js';
import { loadConfig } from '../../models/load-config.js';
import { apiModeStatus } from '../api-mode/api-mode-status.js';
import { desktopRegistration } from '../desktop/desktop-registration.js';
import { type Finding, findingsAbout, splitAdvice } from '../finding.js';
import { sshRegistration } from '../ssh/ssh-registration.js';
import type { Target } from '../target.js';
import { checkEngine } from './check-engine.js';
import { checkPicker } from './check-picker.js';
import { checkKey, checkProvider } from './check-provider.js';
import { checkService } from './check-service.js';

/** Checks all that a gateway chat depends on. A check that cannot run is a finding, and the others go on. */
export async function diagnose(target: Target, appTarget: Target, { offline = false }): Promise<Finding[]> {
  const config = await loadConfig(target.config).catch(errorMessage);
  const isValid = typeof config !== 'string';
  const { ok, failure } = findingsAbout('config');
  const stateDirectory = isValid ? config.stateDirectory : defaultStateDirectory();

  const engines = await all(
    [target.engine, ...(isValid && config.gatewayEngine ? [config.gatewayEngine] : [])].map((engine) =>
      attempt('engine', () => checkEngine(engine, stateDirectory)),
    ),
  );
  const clients = await all([attempt('desktop', desktopRegistration.status), attempt('ssh', sshRegistration.status)]);
  const apiMode = await attempt('api-mode', () => apiModeStatus(appTarget));
  if (!isValid) return [...engines, failure(...splitAdvice(config)), ...clients, ...apiMode];

  const forApp = clients.some(({ status }) => status !== 'off');
  const models = await all([
    ...config.providers.map(async (provider) => {
      const key = await attempt('key', () => checkKey(provider, forApp));
      if (offline || hasFailed(key)) return key;
      return [...key, ...(await attempt('provider', () => checkProvider(provider, config, target)))];
    }),
    attempt('picker', () => (hasFailed(engines) ? [] : checkPicker(config, target))),
  ]);
  const service = await attempt('service', () => checkService(config, target.config));
  return [...engines, ok(`${target.config} is valid.`), ...models, ...clients, ...apiMode, ...service];
}

async function attempt(subject: string, check: () => Finding[] | Promise<Finding | Finding[]>): Promise<Finding[]> {
  try {
    return [await check()].flat();
  } catch (error) {
    return [findingsAbout(subject).failure(...splitAdvice(errorMessage(error)))];
  }
}

const all = async (checks: Promise<Finding[]>[]): Promise<Finding[]> => (await Promise.all(checks)).flat();

const hasFailed = (findings: Finding[]): boolean => findings.some(({ status }) => status === 'failure');
