import type { Command } from 'commander';
import { shownPath, userPath } from '../../base/paths.js';

export function archiveCommand(program: Command): void {
  program
    .command('archive')
    .description('pack receipts, transcripts and the report into a reproducible .tar.gz with an in-toto statement')
    .argument('<dir>', 'the folder of a run or a gate')
    .requiredOption('--out <file>', 'the archive to write', userPath)
    .option('--key <file>', 'sign with this Ed25519 private key (PEM)', userPath)
    .option('--pdf', 'add a printable summary; needs Chromium or Chrome')
    .addHelpText('after', '\nExample:\n  harness archive reports/gate --out evidence.tar.gz --key key.pem')
    .action(async (folder: string, { out, key, pdf }: { out: string; key?: string; pdf?: boolean }) => {
      const { readKey } = await import('../../release/archive/signing.js');
      const { writeArchive } = await import('../../release/archive/write-archive.js');
      const { readEvidence } = await import('../../evidence/read-evidence.js');
      const options = { key: key === undefined ? undefined : await readKey(key, 'private'), pdf };
      const { predicate } = await writeArchive(await readEvidence(folder), out, options);
      console.log(`${shownPath(out)}: ${predicate.result}, ${key ? 'signed' : 'not signed'}`);
    });
}
