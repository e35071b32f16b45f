import { statSync } from 'node:fs';
import { shellWord } from '../../base/shell-word.js';
import type { Config } from '../../config/config-schema.js';
import type { Provider } from '../../config/provider-schema.js';
import { readLogin } from '../../providers/codex/sign-in.js';
import { readKey } from '../../providers/kit/account.js';
import { findOffer, ListingError, type Offers } from '../../providers/kit/offer.js';
import { offersOf } from '../../providers/provider-types.js';
import { type Finding, findingsAbout } from '../finding.js';
import type { Target } from '../target.js';
import { checkModels } from './check-models.js';

/** Throws if the provider's key or login cannot be read. `forApp` says that a client with no shell will need it. */
export function checkKey(provider: Provider, forApp: boolean): Finding[] {
  const { ok, warning } = findingsAbout('key');
  const { id, apiKeyEnv, credentialFile, apiKeyFile: file = credentialFile } = provider;
  if (credentialFile) readLogin(provider, credentialFile);
  else if (readKey(provider) === undefined) return [];

  if (file && statSync(file).mode & 0o077) {
    return [warning(`Other users can read ${file}.`, `Run \`chmod 600 ${shellWord(file)}\`.`)];
  }
  if (apiKeyEnv && forApp) {
    const fix = 'Put the key in a private file, and name that in "apiKeyFile".';
    return [warning(`The app does not see your shell's ${apiKeyEnv}, which provider "${id}" needs.`, fix)];
  }
  return [ok(`Provider "${id}" has its ${credentialFile ? 'login' : 'key'} in ${file ?? apiKeyEnv}.`)];
}

/** Asks the provider for its models, which shows that it is there, takes the key and can serve the configured ones. */
export async function checkProvider(
  provider: Provider,
  { stateDirectory }: Config,
  target: Target,
): Promise<Finding[]> {
  const { warning, failure } = findingsAbout('provider');
  try {
    const listed = await offersOf(provider, target, stateDirectory);
    return [checkNames(provider, listed), ...checkModels(provider, listed)];
  } catch (error) {
    if (!(error instanceof ListingError)) throw error;
    if (error.reason === 'refused') return [failure(error.problem, keyAdvice(provider))];
    return [(error.reason === 'unreachable' ? failure : warning)(error.problem, error.fix)];
  }
}

function checkNames({ id, baseUrl, models }: Provider, listed: Offers): Finding {
  const { ok, warning } = findingsAbout('provider');
  const names = new Set(Object.values(models).map(({ upstream }) => upstream));
  const unknown = [...names].filter((name) => !findOffer(listed, name));
  if (unknown.length === 0) return ok(`Provider "${id}" answers at ${baseUrl}.`);
  const some = listed.offers.slice(0, 5).map(({ model }) => model.upstream);
  const fix = `Check each "upstream". The provider has ${listed.offers.length}, such as ${some.join(', ')}.`;
  return warning(`Provider "${id}" does not list ${unknown.join(', ')}.`, fix);
}

function keyAdvice({ apiKeyFile, apiKeyEnv }: Provider): string {
  const place = apiKeyFile ?? apiKeyEnv;
  return place ? `Put a valid key in ${place}.` : 'Put its key in a private file, and name that in "apiKeyFile".';
}
