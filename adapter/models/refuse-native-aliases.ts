import { UserError } from '../base/errors.js';
import { findAlias } from '../config/aliases.js';
import type { Config } from '../config/config-schema.js';

/** An alias with a native model's name would send the user's native chats to another provider. */
export function refuseNativeAliases(config: Config, native: readonly { slug: string }[]): void {
  const clashes = native.flatMap(({ slug }) => findAlias(config, slug) ?? []);
  const [first] = clashes;
  if (!first) return;
  throw new UserError(
    `The gateway config gives the name of a native model to an alias: ${clashes.map(({ alias }) => alias).join(', ')}. ` +
      `Rename it, for example to "${first.provider.id}/${first.alias}".`,
  );
}
