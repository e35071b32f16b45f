import type { DynamicToolSpec } from '#protocol/v2';
import { BoundedMap } from '../base/bounded-map.js';
import { errorCode, errorMessage } from '../base/errors.js';
import type { EventLog } from '../base/event-log.js';
import { resolvePath } from '../base/resolve-path.js';
import { StateHolder } from '../base/state-holder.js';
import type { Config } from '../config/config-schema.js';
import { configFileAt, defaultStateDirectory } from '../config/default-paths.js';
import { flagValue, isSetting, parseArguments } from '../engines/codex-arguments.js';
import { codexHome, locateProgram } from '../engines/engine-paths.js';
import { loadConfig } from '../models/load-config.js';
import type { NativeSource } from '../models/native/native-rows.js';
import type { Catalog } from '../models/prepare-catalog.js';
import { executorSource } from './executor-source.js';
import { Notices } from './notices.js';
import { ProcessSettings } from './process-settings.js';
import { State } from './state.js';

/** How the adapter was started: the options of `gateway codex-shim`. */
export interface ShimOptions {
  codex: string;
  config?: string | undefined;
  ssh?: boolean;
  signedOut?: boolean;
  /** Codex's own arguments. */
  args: string[];
}

interface Offer {
  config: Config;
  catalog: Catalog;
}

/** What the sessions of one adapter process share: the config, the catalog, our state and the source of executors. */
export class Host extends StateHolder {
  readonly configFile: string;
  /** The client's arguments for the engine. */
  readonly args: readonly string[];
  readonly signedOut: boolean;
  readonly notices = new Notices();
  readonly state: State;
  /** The client tools that loaded gateway chats were started with. */
  readonly clientTools = new BoundedMap<string, readonly DynamicToolSpec[]>(4096);
  readonly executorSource = executorSource(this);
  readonly processSettings = new ProcessSettings();
  /** A guess, until the native engine has said. */
  codexHome = codexHome();
  /** The last config that was valid. */
  lastConfig: Config | undefined;
  #lastOffer: Offer | undefined;
  readonly #engine: string;
  #source: Omit<NativeSource, 'codexHome'> | undefined;

  constructor({ codex, config, args, signedOut = false }: ShimOptions) {
    super();
    this.configFile = configFileAt(config);
    this.args = args;
    this.signedOut = signedOut;
    this.#engine = codex;
    this.state = new State(this);
  }

  readonly log: EventLog = (event, fields) => this.state.log(event, fields);

  /** Where short runs of the engine keep their files. */
  get stateDirectory(): string {
    return this.lastConfig?.stateDirectory ?? defaultStateDirectory();
  }

  /** Where the native catalog comes from. */
  async source(): Promise<NativeSource> {
    this.#source ??= await nativeSource(this.#engine, this.args);
    return { ...this.#source, codexHome: this.codexHome };
  }

  /** The config as it is now. A fault is thrown, and the user is told of it once. */
  async config(): Promise<Config> {
    this.lastConfig = await this.#watch('config', loadConfig(this.configFile));
    return this.lastConfig;
  }

  /** The config as it is now, else as it last was valid. */
  usableConfig(): Promise<Config | undefined> {
    return this.config().catch(() => this.lastConfig);
  }

  /** The executor's catalog for this config. A fault is thrown, and the user is told of it once. */
  async catalog(config: Config): Promise<Catalog> {
    const { prepareCatalog } = await import('../models/prepare-catalog.js');
    const catalog = await this.#watch('catalog', prepareCatalog(config, await this.source()));
    for (const warning of catalog.warnings) this.notices.add(warning);
    await this.state.rememberServed(catalog.entries.map(({ id }) => id)).catch(this.state.tell);
    return catalog;
  }

  /** What the picker offers: by the last valid config, or nothing if there is none to be had. */
  async offer(): Promise<Offer | undefined> {
    const config = await this.usableConfig();
    const catalog = config && (await this.catalog(config).catch(() => undefined));
    if (config && catalog) this.#lastOffer = { config, catalog };
    return this.#lastOffer;
  }

  async #watch<T>(step: string, work: Promise<T>): Promise<T> {
    try {
      const result = await work;
      this.notices.settle(step);
      return result;
    } catch (cause) {
      const error = errorCode(cause) === undefined ? cause : this.state.unwritable(cause);
      this.notices.add(`Gateway models are unavailable. ${errorMessage(error)}`, step);
      throw error;
    }
  }
}

/** The native binary by its absolute path, and the catalog that the client's `-c` flags give it. */
async function nativeSource(engine: string, args: readonly string[]): Promise<Omit<NativeSource, 'codexHome'>> {
  const setting = parseArguments(args)
    .filter(isSetting)
    .flatMap(({ value = '' }) => /^\s*model_catalog_json\s*=(.+)/s.exec(value)?.[1]?.trim() ?? [])
    .at(-1);
  return { engine: locateProgram(engine), nativeCatalog: setting && resolvePath(String(await flagValue(setting))) };
}
