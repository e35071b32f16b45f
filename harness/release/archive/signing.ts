import { createPrivateKey, createPublicKey, type KeyObject, sign, verify } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { dsse } from '@sigstore/core';
import { z } from 'zod';
import { sha256 } from '../../base/digests.js';
import { CannotRun, messageOf } from '../../base/errors.js';

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

export const envelopeSchema = z.object({
  payloadType: z.literal(PAYLOAD_TYPE),
  payload: z.base64(),
  signatures: z.array(z.object({ keyid: z.string(), sig: z.base64() })).min(1),
});

type Envelope = z.infer<typeof envelopeSchema>;

/** A DSSE envelope. Ed25519 signs the same bytes the same way each time, so a signed archive is reproducible too. */
export const signStatement = (statement: Buffer, key: KeyObject): Envelope => ({
  payloadType: PAYLOAD_TYPE,
  payload: statement.toString('base64'),
  signatures: [
    { keyid: keyId(key), sig: sign(null, dsse.preAuthEncoding(PAYLOAD_TYPE, statement), key).toString('base64') },
  ],
});

export function isSignedBy({ payload, signatures }: Envelope, key: KeyObject): boolean {
  const signed = dsse.preAuthEncoding(PAYLOAD_TYPE, Buffer.from(payload, 'base64'));
  return signatures.some(({ sig }) => verify(null, signed, key, Buffer.from(sig, 'base64')));
}

/** The SHA-256 of the public key in DER. */
export const keyId = (key: KeyObject): string =>
  sha256((key.type === 'public' ? key : createPublicKey(key)).export({ type: 'spki', format: 'der' }));

const KINDS = {
  private: { parse: createPrivateKey, advice: '"openssl genpkey -algorithm ed25519 -out key.pem" makes one.' },
  public: { parse: createPublicKey, advice: '"openssl pkey -in key.pem -pubout" prints one.' },
};

export async function readKey(file: string, kind: keyof typeof KINDS): Promise<KeyObject> {
  const { parse, advice } = KINDS[kind];
  const refusal = (cause: string): CannotRun =>
    new CannotRun(`${file} is not an Ed25519 ${kind} key in PEM, without a passphrase: ${cause}. ${advice}`);

  const key = await readFile(file)
    // An empty passphrase keeps OpenSSL from asking for one on the terminal.
    .then((bytes) => parse({ key: new TextDecoder().decode(bytes), passphrase: '' }))
    .catch((error: unknown) => Promise.reject(refusal(messageOf(error))));
  if (key.asymmetricKeyType !== 'ed25519') throw refusal(`its type is ${key.asymmetricKeyType}`);
  return key;
}
