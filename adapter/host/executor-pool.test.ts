import t from 'tap';
import { ExecutorPool } from './executor-pool.js';

t.test('a request that is on its way when the service stops starts no executor', async (t) => {
  const pool = new ExecutorPool({ url: 'http://127.0.0.1:1/v1', tokenFile: '/nowhere/token' });
  const catalog = { digest: 'one', engine: '/nowhere/codex', file: '/nowhere/catalog.json' };
  const opening = pool.open({ catalog, args: ['app-server'], env: {}, cwd: '/' });
  await Promise.all([t.rejects(opening, { message: 'It is stopping. Start it again.' }), pool.close()]);
});
