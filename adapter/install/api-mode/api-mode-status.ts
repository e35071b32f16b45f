import { readFile } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { errorMessage } from '../../base/errors.js';
import { isObject } from '../../base/json.js';
import { loadConfig } from '../../models/load-config.js';
import { desktopRegistration } from '../desktop/desktop-registration.js';
import { type Finding, findingsAbout } from '../finding.js';
import type { Target } from '../target.js';
import { settingsBefore } from './saved-settings.js';
import { withUserSettings } from './user-settings.js';
import { wantedSettings } from './wanted-settings.js';

const { ok, off, warning, failure } = findingsAbout('api-mode');

export async function apiModeStatus(target: Target): Promise<Finding[]> {
  const before = await settingsBefore(target.codexHome);
  if (!before) return [off('Off.')];

  const { settings, catalog } = await wantedSettings(target, before);
  const keys = Object.keys(settings);
  const now = await withUserSettings(target, (user) => user.read(keys)).catch(errorMessage);
  const fix = 'Run `gateway api-mode on` again, or `gateway api-mode off`.';
  if (typeof now === 'string') return [failure(`On, but ${now}`, fix)];
  const changed = keys.filter((key) => !holds(now[key], settings[key]));
  if (changed.length > 0) return [failure(`On, but config.toml has another ${changed.join(' and ')}.`, fix)];

  const isCurrent = (await readFile(catalog.file, 'utf8').catch(() => undefined)) === catalog.text;
  return [
    isCurrent ? ok('On.') : warning('On, but the gateway config or Codex has changed since.', fix),
    ...(await checkDesktop()),
    await checkService((await loadConfig(target.config)).port),
  ];
}

/** The engine fills in the defaults of a table that it reports. */
function holds(value: unknown, wanted: unknown): boolean {
  if (!isObject(value) || !isObject(wanted)) return isDeepStrictEqual(value, wanted);
  return Object.entries(wanted).every(([key, part]) => holds(value[key], part));
}

async function checkDesktop(): Promise<Finding[]> {
  if ((await desktopRegistration.status()).every(({ status }) => status === 'off')) return [];
  return [
    warning('The app still starts the adapter, which API mode is meant to avoid.', 'Run `gateway desktop unregister`.'),
  ];
}

async function checkService(port: number): Promise<Finding> {
  const health = await fetch(`http://127.0.0.1:${port}/health`, { signal: AbortSignal.timeout(3000) }).catch(() => {});
  if (health?.ok) return ok(`The gateway answers on port ${port}.`);
  return failure(`No gateway answers on port ${port}, so every turn will fail.`, 'Run `gateway serve`.');
}
