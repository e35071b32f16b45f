import path from 'node:path';
import t from 'tap';
import { shareableCommand } from './shareable.js';

t.test('a stored command keeps the project’s own paths, and no other folder or argument of an adapter', async (t) => {
  const inside = path.resolve('package.json');
  t.same(shareableCommand(['run', inside, '--native', '/Users/a b/bin/codex']), [
    'run',
    'package.json',
    '--native',
    '…/codex',
  ]);
  t.same(shareableCommand(['--adapter', `node "${inside}"`]), ['--adapter', 'node package.json']);
  t.same(shareableCommand(['--adapter', `env ${process.execPath}`]), ['--adapter', 'env …/node']);
  t.same(shareableCommand(['--adapter', 'proxy --key sk-secret']), ['--adapter', '<your adapter command>']);
});
