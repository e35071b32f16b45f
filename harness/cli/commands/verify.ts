import type { Command } from 'commander';
import { userPath } from '../../base/paths.js';

const NOTES = `
It exits with 1 if the archive was changed, if the key does not fit, or if the run in it failed.

Example:
  harness verify evidence.tar.gz --key key.pub.pem`;

export function verifyCommand(program: Command): void {
  program
    .command('verify')
    .description('check an archive offline, and say which adapter and engines it vouches for')
    .argument('<file>', 'the archive, of at most 256 MiB (2 GiB unpacked)', userPath)
    .option('--key <file>', 'require a signature by this Ed25519 public key (PEM)', userPath)
    .option('--json', 'print JSON')
    .addHelpText('after', NOTES)
    .action(async (file: string, { key, json }: { key?: string; json?: boolean }) => {
      const { describeVerified, verifyArchive } = await import('../../release/archive/verify-archive.js');
      const { readKey } = await import('../../release/archive/signing.js');
      const verified = await verifyArchive(file, key === undefined ? undefined : await readKey(key, 'public'));
      console.log(json ? JSON.stringify(verified, undefined, 2) : describeVerified(verified));
      process.exitCode = verified.statement.predicate.result === 'FAILED' ? 1 : 0;
    });
}
