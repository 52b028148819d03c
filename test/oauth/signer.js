import { randomUUID } from 'node:crypto';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

export const JWT_BEARER = 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer';

/** A client's key pair. `prove` gives the form fields of a fresh assertion; `claims` replace its own. */
export async function newSigner(alg = 'ES256') {
  const { publicKey, privateKey } = await generateKeyPair(alg);

  async function prove({ origin, clock }, { client_id }, claims) {
    const usual = {
      iss: client_id,
      sub: client_id,
      aud: `${origin}/oauth/token`,
      exp: Math.floor(clock() / 1000) + 300,
      jti: randomUUID(),
    };
    const jwt = new SignJWT({ ...usual, ...claims }).setProtectedHeader({ alg });
    return { client_assertion_type: JWT_BEARER, client_assertion: await jwt.sign(privateKey) };
  }

  return { jwks: { keys: [await exportJWK(publicKey)] }, prove };
}
