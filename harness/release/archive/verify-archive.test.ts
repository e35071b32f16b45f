import { generateKeyPairSync } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { sha256 } from '../../base/digests.js';
import { filesUnder } from '../../base/files.js';
import { writeScenario } from '../../evidence/testing/made-up-evidence.js';
import { manifestText } from './manifest.js';
import { scanArchive } from './scan-archive.js';
import { archiveFixture } from './testing/archive-fixture.js';
import { verifyArchive } from './verify-archive.js';

const { archive, unpack, pack, privateKey, publicKey, write, run, at } = await archiveFixture(t);
const signed = await archive('signed.tar.gz', { key: privateKey });
const failure = (message) => ({ name: 'CheckFailure', message });

/** Verifies a copy of the signed archive after `change`, which gets the path of any file in it. */
async function verifyAfter(change, { mendManifest = false } = {}) {
  const folder = unpack(signed);
  const file = (name) => path.join(folder, name);
  change(file);
  if (mendManifest) {
    const digests = (await filesUnder(folder)).map((name) => [name, sha256(readFileSync(file(name)))]);
    writeFileSync(file('manifest.json'), manifestText(new Map(digests)));
  }
  return verifyArchive(pack(folder, ['.']), publicKey);
}

t.test('repacking changes nothing, but each file that is changed, removed or added is named', async (t) => {
  t.equal((await verifyAfter(() => {})).signature, 'valid');
  for (const name of await filesUnder(unpack(signed))) {
    await t.rejects(
      verifyAfter((file) => appendFileSync(file(name), ' ')),
      failure(`${name} was changed.`),
    );
    await t.rejects(
      verifyAfter((file) => rmSync(file(name))),
      failure(`${name} was removed`),
    );
  }
  await t.rejects(
    verifyAfter((file) => writeFileSync(file('extra'), '')),
    failure('extra was added.'),
  );
  await t.rejects(
    verifyAfter((file) => symlinkSync('chats.json', file('link'))),
    failure('link was added, and is not a plain file.'),
  );
  const folder = unpack(signed);
  await t.rejects(
    verifyArchive(pack(folder, [...readdirSync(folder), 'chats.json'])),
    failure('chats.json is in the archive twice.'),
  );
});

t.test('a manifest that was mended after a change does not help', async (t) => {
  const mended = (change) => verifyAfter(change, { mendManifest: true });
  await t.rejects(
    mended((file) => appendFileSync(file('chats.json'), ' ')),
    failure('not those that the statement is about'),
  );
  await t.rejects(
    mended((file) => appendFileSync(file('statement.json'), ' ')),
    failure('is not the statement that was signed'),
  );
  await t.rejects(
    mended((file) => rmSync(file('statement.dsse.json'))),
    failure('has no signature, although a key was given'),
  );
  const rewriteBoth = (file) => {
    appendFileSync(file('statement.json'), ' ');
    const envelope = JSON.parse(readFileSync(file('statement.dsse.json'), 'utf8'));
    writeFileSync(
      file('statement.dsse.json'),
      JSON.stringify({ ...envelope, payload: readFileSync(file('statement.json'), 'base64') }),
    );
  };
  await t.rejects(mended(rewriteBoth), failure('the statement was changed after it was signed'));
});

t.test('a wrong key fails with exit 1, and verifying writes nothing', async (t) => {
  const other = generateKeyPairSync('ed25519').publicKey.export({ type: 'spki', format: 'pem' });
  write('other.pem', `\uFEFF${other.replaceAll('\n', '\r\n')}`);
  const before = await filesUnder(at());
  t.match(await run(['verify', signed, '--key', 'other.pem']), {
    exitCode: 1,
    stderr: /^harness: Wrong key: the archive is signed by the key \w{16}, not by/,
  });
  t.same(await filesUnder(at()), before);
});

t.test('a damaged archive fails, and one past a limit is refused', async (t) => {
  const bytes = readFileSync(signed);
  for (const content of [bytes.subarray(0, -20), 'text', '', gzipSync('text'), gzipSync(bytes)]) {
    await t.rejects(verifyArchive(write('damaged', content)), failure('is damaged, or is no .tar.gz'));
  }
  truncateSync(write('large', ''), 257 * 2 ** 20);
  await t.rejects(verifyArchive(at('large')), { name: 'CannotRun', message: 'it is over 256 MiB' });

  const limits = { packed: 2 ** 20, unpacked: 2 ** 20, seal: 2 ** 20, entries: 100 };
  const padded = write('padded', Buffer.concat([bytes, gzipSync(Buffer.alloc(2 ** 21))]));
  await t.rejects(scanArchive(padded, limits), /it unpacks to over 1 MiB/);
  await t.rejects(scanArchive(signed, { ...limits, entries: 3 }), /it has over 3 entries/);
  await t.rejects(scanArchive(signed, { ...limits, seal: 10 }), /manifest.json is over/);
});

t.test('a second archive that is joined to the first is found, and a long name is not taken for one', async (t) => {
  const { archive, at, write } = await archiveFixture(t);
  await writeScenario(at('out'), 'long'.repeat(40), [{ name: 'a turn ends' }]);
  const file = await archive('a.tar.gz');
  await t.resolves(verifyArchive(file));
  const bytes = readFileSync(file);
  await t.rejects(verifyArchive(write('b.tar.gz', Buffer.concat([bytes, bytes]))), /added after the end/);
});
