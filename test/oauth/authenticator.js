import { createHash, generateKeyPairSync, randomBytes, sign } from 'node:crypto';
import { isoCBOR } from '@simplewebauthn/server/helpers';

const PRESENT_AND_VERIFIED = 0x05;
const WITH_CREDENTIAL = 0x40;

const sha256 = (bytes) => createHash('sha256').update(bytes).digest();
const toText = (bytes) => Buffer.from(bytes).toString('base64url');

/** One passkey without a browser. Its counter stays 0, so only the challenge stops a replay. */
export function newAuthenticator(origin) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const id = randomBytes(16);
  let userHandle;

  const header = (flags) =>
    Buffer.concat([sha256(new URL(origin).hostname), Buffer.of(flags, 0, 0, 0, 0)]);
  const clientData = (type, challenge) => JSON.stringify({ type, challenge, origin });
  const answer = (response) =>
    JSON.stringify({ id: toText(id), rawId: toText(id), type: 'public-key', response });

  function create({ challenge, user }) {
    userHandle = user.id;
    const x = Buffer.from(publicKey.export({ format: 'jwk' }).x, 'base64url');
    // COSE's numbers for an octet key pair, EdDSA, Ed25519 and the key itself.
    const key = new Map().set(1, 1).set(3, -8).set(-1, 6).set(-2, x);
    const [model, length] = [Buffer.alloc(16), Buffer.of(0, id.length)];
    const flags = PRESENT_AND_VERIFIED | WITH_CREDENTIAL;
    const authData = Buffer.concat([header(flags), model, length, id, isoCBOR.encode(key)]);
    const attestation = new Map(Object.entries({ fmt: 'none', attStmt: new Map(), authData }));
    return answer({
      clientDataJSON: toText(clientData('webauthn.create', challenge)),
      attestationObject: toText(isoCBOR.encode(attestation)),
    });
  }

  function get({ challenge }) {
    const [data, client] = [header(PRESENT_AND_VERIFIED), clientData('webauthn.get', challenge)];
    return answer({
      clientDataJSON: toText(client),
      authenticatorData: toText(data),
      signature: toText(sign(null, Buffer.concat([data, sha256(client)]), privateKey)),
      userHandle,
    });
  }

  return { create, get };
}
