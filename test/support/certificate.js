import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { opensslPath } from './parts.js';
import { tempFolder } from './places.js';

/** A self-signed certificate for 127.0.0.1 and `hostname`: its files, and `ca` to trust it by. */
export function newCertificate(hostname = 'localhost') {
  const folder = tempFolder();
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const kind = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1';
  const names = `-subj /CN=test -addext subjectAltName=IP:127.0.0.1,DNS:${hostname}`;
  const args = [...`${kind} ${names}`.split(' '), '-out', cert, '-keyout', key];
  execFileSync(opensslPath, args, { stdio: 'ignore' });
  return { cert, key, ca: readFileSync(cert) };
}
