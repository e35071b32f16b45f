import { existsSync } from 'node:fs';
import path from 'node:path';
import type { ConfigReadResponse, GetAccountResponse } from '#protocol/v2';
import { findAlias, listAliases } from '../../config/aliases.js';
import type { Config } from '../../config/config-schema.js';
import { asClientOf } from '../../engines/engine-client.js';
import { StdioEngine } from '../../engines/stdio-engine.js';
import { shimCommand } from '../../install/gateway-script.js';
import type { Target } from '../../install/target.js';

/**
 * Whether the user has gateway models but no OpenAI login. If so, one of those is made their default, since a native
 * one could not answer. The choice goes to our own state, as one made in the picker does.
 */
export async function allowSignedOut(target: Target, config: Config): Promise<boolean> {
  const [first] = listAliases(config);
  if (!first || existsSync(path.join(target.codexHome, 'auth.json'))) return false;

  return asClientOf(await StdioEngine.start(shimCommand(target, ['app-server'])), async (call) => {
    const { account, requiresOpenaiAuth } = await call<GetAccountResponse>('account/read', {});
    if (account || !requiresOpenaiAuth) return false;
    const { model } = (await call<ConfigReadResponse>('config/read', {})).config;
    if (findAlias(config, model ?? '')) return true;

    await call('config/value/write', { keyPath: 'model', value: first.alias, mergeStrategy: 'replace' });
    console.error(`Your default model is now ${first.alias}. For OpenAI's own models, run \`gateway codex login\`.`);
    return true;
  });
}
