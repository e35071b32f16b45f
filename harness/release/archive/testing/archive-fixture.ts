import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, readdirSync } from 'node:fs';
import { create, extract } from 'tar';
import { readEvidence } from '../../../evidence/read-evidence.js';
import { writeScenario } from '../../../evidence/testing/made-up-evidence.js';
import { harnessCli } from '../../../testing/harness-cli.js';
import { writeArchive } from '../write-archive.js';

/** A passed run in `out`, a key pair, and the means to archive the run and to repack an archive. */
export async function archiveFixture(t) {
  const cli = harnessCli(t);
  const keys = generateKeyPairSync('ed25519');
  cli.write('key.pem', keys.privateKey.export({ type: 'pkcs8', format: 'pem' }));
  cli.write('key.pub.pem', keys.publicKey.export({ type: 'spki', format: 'pem' }));
  await writeScenario(cli.at('out'), 'chats', [{ name: 'a turn ends' }]);

  const archive = async (name, options = {}) => {
    await writeArchive(await readEvidence(cli.at('out')), cli.at(name), options);
    return cli.at(name);
  };
  const unpack = (file) => {
    const cwd = mkdtempSync(cli.at('unpacked-'));
    extract({ file, cwd, sync: true });
    return cwd;
  };
  const pack = (cwd, names = readdirSync(cwd)) => {
    create({ file: `${cwd}.tar.gz`, cwd, gzip: true, sync: true }, names);
    return `${cwd}.tar.gz`;
  };
  return { ...cli, ...keys, archive, unpack, pack };
}
