import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { createServer, type Server } from 'node:https';
import { createSecureContext } from 'node:tls';
import type { Log } from '../access/log.ts';
import type { NetworkSettings } from '../host/network-settings.ts';
import { SetupError } from '../pcp/errors.ts';
import { SECOND } from '../pcp/time.ts';

const CHECK_INTERVAL = 2 * SECOND;

interface TlsOptions {
  cert: string;
  key: string;
  minVersion: 'TLSv1.2';
}

/** The operator's certificate and key, and the servers that present them. */
export class Certificate {
  readonly #servers: Server[] = [];
  #current: TlsOptions;
  #lastProblem: string | undefined;

  static from({ tlsCertFile, tlsKeyFile }: NetworkSettings, log: Log): Certificate | undefined {
    if (tlsCertFile && tlsKeyFile) {
      return new Certificate(tlsCertFile, tlsKeyFile, log);
    }
    if (tlsCertFile || tlsKeyFile) {
      throw new SetupError('Set both HOLDALL_TLS_CERT and HOLDALL_TLS_KEY, or neither.');
    }
    return undefined;
  }

  private constructor(
    private readonly certFile: string,
    private readonly keyFile: string,
    private readonly log: Log,
  ) {
    this.#current = this.#read();
    this.#check(this.#current);
  }

  createServer(handle: RequestListener): Server {
    const server = createServer(this.#current, handle);
    this.#servers.push(server);
    return server;
  }

  /** Gives the way to stop. It polls, since file watchers miss the links that ACME clients swap. */
  followRenewals(): () => void {
    const timer = setInterval(() => this.#renew(), CHECK_INTERVAL).unref();
    return () => clearInterval(timer);
  }

  #renew(): void {
    try {
      const found = this.#read();
      if (found.cert !== this.#current.cert || found.key !== this.#current.key) {
        this.#check(found);
        for (const server of this.#servers) {
          server.setSecureContext(found);
        }
        this.#current = found;
        this.log.info('now serving the renewed certificate');
      }
      this.#lastProblem = undefined;
    } catch (error) {
      // The two files are not replaced at the same instant, so this may mend itself.
      const problem = (error as Error).message;
      if (problem !== this.#lastProblem) {
        this.log.warn({ problem }, 'still serving the earlier certificate');
      }
      this.#lastProblem = problem;
    }
  }

  #read(): TlsOptions {
    const read = (file: string, name: string) =>
      attempt(() => readFileSync(file, 'utf8'), `Cannot read ${file}, which ${name} names`);
    return {
      cert: read(this.certFile, 'HOLDALL_TLS_CERT'),
      key: read(this.keyFile, 'HOLDALL_TLS_KEY'),
      minVersion: 'TLSv1.2',
    };
  }

  #check(options: TlsOptions): void {
    const certificate = attempt(
      () => new X509Certificate(options.cert),
      'HOLDALL_TLS_CERT must name a PEM file of certificates',
    );
    const key = attempt(
      () => createPrivateKey({ key: options.key, passphrase: '' }),
      'HOLDALL_TLS_KEY must name a PEM file with a private key that has no passphrase',
    );
    if (!certificate.checkPrivateKey(key)) {
      throw new SetupError(
        'HOLDALL_TLS_KEY is not the key of the first certificate in HOLDALL_TLS_CERT.',
      );
    }
    attempt(() => createSecureContext(options), 'TLS cannot use the files of HOLDALL_TLS_CERT');
    // Not a refusal: a server that is running picks up the renewal by itself.
    if (Date.parse(certificate.validTo) < Date.now()) {
      this.log.warn({ expired: certificate.validTo }, 'renew the certificate in HOLDALL_TLS_CERT');
    }
  }
}

function attempt<T>(step: () => T, problem: string): T {
  try {
    return step();
  } catch (cause) {
    throw new SetupError(`${problem} (${(cause as NodeJS.ErrnoException).code}).`);
  }
}
