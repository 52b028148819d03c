import { compactDecrypt, decodeProtectedHeader, errors } from 'jose';
import { PcpError } from '../../pcp/errors.ts';
import { isJsonObject } from '../../pcp/json.ts';
import { asDamage, quoted } from '../source/faults.ts';

/** A key for `.jwe` files. One without an id is tried on every file. */
export interface FileKey {
  id?: string;
  secret: Buffer;
}

/** Reads one key in hex, or a JSON object from key id to hex. No failure quotes a key. */
export function parseFileKeys(text: string): FileKey[] {
  const trimmed = text.trim();
  if (!/^[{["]/.test(trimmed)) {
    return [{ secret: secretOf(trimmed) }];
  }
  let parsed: unknown;
  try {
    parsed = JSON.parse(trimmed);
  } catch {
    throw new PcpError('invalid_input', 'the key file is not valid JSON');
  }
  const keys = Object.entries(isJsonObject(parsed) ? parsed : {})
    .filter(([, value]) => isKey(value))
    .map(([id, value]) => ({ id, secret: secretOf(value) }));
  if (keys.length === 0) {
    throw new PcpError('invalid_input', 'the key file must map key ids to 64 hex digits each');
  }
  return keys;
}

function isKey(value: unknown): value is string {
  return typeof value === 'string' && /^[0-9a-f]{64}$/i.test(value.trim());
}

function secretOf(value: unknown): Buffer {
  if (!isKey(value)) {
    const forms = '64 hex digits, or a JSON object that maps key ids to them';
    throw new PcpError('invalid_input', `a key file holds ${forms}`);
  }
  return Buffer.from(value.trim(), 'hex');
}

/** Reads an identity file as `age-keygen` writes it. */
export function parseIdentities(text: string): string[] {
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  const identities = lines.filter((line) => line.startsWith('AGE-SECRET-KEY-'));
  if (identities.length === 0) {
    throw new PcpError('invalid_input', 'the identity file has no line with AGE-SECRET-KEY-');
  }
  return identities;
}

/** Compact JWE with `dir` and A256GCM. The file has passed its hash, so a bad tag is a bad key. */
export async function decryptJwe(
  file: Buffer,
  name: string,
  keys: readonly FileKey[],
): Promise<Buffer> {
  const jwe = file.toString().trim();
  const options = { keyManagementAlgorithms: ['dir'], contentEncryptionAlgorithms: ['A256GCM'] };
  try {
    const { kid } = decodeProtectedHeader(jwe);
    const candidates = keys.filter(({ id }) => !id || !kid || id === kid);
    for (const { secret } of candidates) {
      const opened = await compactDecrypt(jwe, secret, options).catch((error) => {
        if (!(error instanceof errors.JWEDecryptionFailed)) {
          throw error;
        }
      });
      if (opened) {
        return Buffer.from(opened.plaintext);
      }
    }
    const wanted = kid ? `the key ${quoted(kid)}` : 'its key';
    const problem = candidates.length > 0 ? 'does not open with the key given' : 'is encrypted';
    throw new PcpError('locked', `${quoted(name)} ${problem}; give ${wanted} with --key FILE`);
  } catch (error) {
    if (error instanceof errors.JOSEAlgNotAllowed) {
      throw new PcpError('unsupported', `${quoted(name)} is a JWE other than dir with A256GCM`);
    }
    throw asDamage(quoted(name), error);
  }
}
