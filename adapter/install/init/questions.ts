import { UserError } from '../../base/errors.js';
import type { Model, Provider } from '../../config/provider-schema.js';
import { type Preset, type PresetName, PRESETS } from './presets.js';

/** The flags of `gateway init`. */
export interface InitOptions {
  id?: string;
  url?: string;
  type?: Provider['type'];
  keyFile?: string;
  keyEnv?: string;
  keyStdin?: boolean;
  /** Each is the provider's name for a model, or `alias=name`. */
  model?: string[];
  offline?: boolean;
  list?: boolean;
  force?: boolean;
}

/** More would crowd the picker. */
export const MOST_MODELS_UNASKED = 20;

/** What `gateway init` needs to know when no flag has said it. */
export interface Questions {
  preset: () => Promise<PresetName>;
  /** For a provider whose id is taken. */
  otherId: (problem: string) => Promise<string>;
  url: () => Promise<string>;
  type: (usual: Provider['type']) => Promise<Provider['type']>;
  key: (preset: Preset) => Promise<string | undefined>;
  /** Gives the provider's names for the chosen models. */
  models: (offered: Model[]) => Promise<string[]>;
  /** For a provider that gave no list. */
  modelNames: (problem: string) => Promise<string[]>;
}

const refuse = (message: string): Promise<never> => Promise.reject(new UserError(message));

/** With no terminal, each question takes the obvious answer or names the flag that gives one. */
export const unattended: Questions = {
  preset: () => refuse(`Name a provider: gateway init ${Object.keys(PRESETS).join('|')}`),
  otherId: (problem) => refuse(`${problem} Else give another --id, or --force to replace it and its models.`),
  url: () => refuse("Give the provider's address with --url, such as --url http://127.0.0.1:8080/v1"),
  type: (usual) => Promise.resolve(usual),
  key: ({ key, label }) =>
    key === 'required'
      ? refuse(`${label} needs a key. Give it with --key-stdin, --key-file or --key-env.`)
      : Promise.resolve(undefined),
  models: (offered) =>
    offered.length <= MOST_MODELS_UNASKED
      ? Promise.resolve(offered.map(({ upstream }) => upstream))
      : refuse(`The provider has ${offered.length} models. See them with --list, and choose with --model.`),
  modelNames: (problem) => refuse(`${problem} To go on without asking it, give --offline and --model.`),
};
