import { execaNode } from 'execa';
import { CannotRun } from '../../base/errors.js';
import { packagePath } from '../../base/paths.js';
import { model, writeGatewayConfig } from '../../mock/config/gateway-config.js';
import type { DialectName } from '../../mock/dialects/dialects.js';
import { aliasOf, type Place, providerId, type Subject } from './subject.js';

/** `gateway serve`, with a model on each type of provider. */
export async function startLockstep(
  { home, origin, options }: Place,
  types: DialectName[],
  engine: string,
): Promise<Subject> {
  const providers = types.map((type) => ({
    id: providerId(type),
    type,
    models: { [aliasOf(type)]: model('model-1') },
  }));
  await writeGatewayConfig(home, origin, { port: 0, providers });
  const gateway = packagePath('dist/adapter/cli/main.js');
  const { stdout: token } = await execaNode(gateway, ['token', '--config', home.config], options);
  const server = execaNode(gateway, ['serve', '--config', home.config, '--codex', engine], {
    ...options,
    reject: false,
  });
  const first = await server.iterable().next();
  if (!first.done) return { url: String(first.value), token, pid: server.pid };
  throw new CannotRun(`gateway serve did not start: ${(await server).stderr}`);
}
