// A command takes its model from flags and from several files. An engine can be asked which of a project's files it
// trusts, but takes neither `--profile` nor `--ignore-user-config` when it is asked, so the layers are put together here.

import { readFileSync, realpathSync } from 'node:fs';
import path from 'node:path';
import type { ConfigLayer, ConfigReadResponse } from '#protocol/v2';
import { type Argument, flagValue, hasOption, isSetting, optionValue } from '../../engines/codex-arguments.js';
import type { Call } from '../../engines/engine-client.js';
import type { CodexCommand } from './read-command.js';

const KEYS = ['model', 'review_model', 'model_provider', 'model_reasoning_effort'] as const;
const SYSTEM_FILE = '/etc/codex/config.toml';

export type Settings = Partial<Record<(typeof KEYS)[number], string>>;

/** In rising order of precedence. */
export interface Layers {
  user: Settings;
  profile: Settings;
  project: Settings;
  flags: Settings;
}

/** Every layer that may count. `project` holds each file above the folder, trusted or not, and is for the engine to judge. */
export async function readLayers(
  parsed: readonly Argument[],
  codexHome: string,
): Promise<Omit<Layers, 'project'> & { project: Settings[] }> {
  const userFile = path.join(codexHome, 'config.toml');
  const profile = optionValue(parsed, '-p', '--profile');
  const isIgnored = hasOption(parsed, '--ignore-user-config');
  const projectFiles = ancestors(workingFolder(parsed)).map((folder) => path.join(folder, '.codex/config.toml'));
  return {
    user: { ...(await fileSettings(SYSTEM_FILE)), ...(!isIgnored && (await fileSettings(userFile))) },
    profile: profile === undefined ? {} : await fileSettings(path.join(codexHome, `${profile}.config.toml`)),
    project: await Promise.all(projectFiles.filter((file) => file !== userFile).map(fileSettings)),
    flags: await flagSettings(parsed),
  };
}

/** What the project's files set, of those that are trusted, or will be by `--trust` or in the client. */
export async function projectSettings({ parsed, door }: CodexCommand, call: Call): Promise<Settings> {
  const { layers } = await call<ConfigReadResponse>('config/read', { cwd: workingFolder(parsed), includeLayers: true });
  const counts = ({ name, disabledReason }: ConfigLayer): boolean =>
    name.type === 'project' && (disabledReason == null || door === 'terminal' || hasOption(parsed, '--trust'));
  // The engine lists the layer that wins first.
  return (layers ?? []).filter(counts).reduceRight((below, { config }) => ({ ...below, ...pick(config) }), {});
}

export function workingFolder(parsed: readonly Argument[]): string {
  return realFolder(path.resolve(optionValue(parsed, '-C', '--cd') ?? ''));
}

export function realFolder(folder: string): string {
  try {
    return realpathSync.native(folder);
  } catch {
    // Codex says what is wrong with it.
    return folder;
  }
}

async function flagSettings(parsed: readonly Argument[]): Promise<Settings> {
  const table: Record<string, unknown> = {};
  for (const { value = '' } of parsed.filter(isSetting)) {
    const [, key = '', text = ''] = /^\s*(\w+)\s*=(.*)$/s.exec(value) ?? [];
    if (KEYS.some((known) => known === key)) table[key] = await flagValue(text);
  }
  table.model = optionValue(parsed, '-m', '--model') ?? table.model;
  if (hasOption(parsed, '--oss')) table.model_provider = 'oss';
  return pick(table);
}

async function fileSettings(file: string): Promise<Settings> {
  try {
    const text = new TextDecoder().decode(readFileSync(file));
    return text.includes('model') ? pick((await import('smol-toml')).parse(text, { integersAsBigInt: true })) : {};
  } catch {
    // A file that is missing sets nothing, and Codex runs nothing on one that is broken.
    return {};
  }
}

function pick(table: unknown): Settings {
  const entries = KEYS.map((key) => [key, (table as Settings | null)?.[key]] as const);
  return Object.fromEntries(entries.filter(([, value]) => typeof value === 'string'));
}

function ancestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}
