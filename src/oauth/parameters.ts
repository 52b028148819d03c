import { OAuthError } from './errors.ts';

/** A request's parameters, read as RFC 6749 §3.1 says: a blank is absent, a repeat is an error. */
export class Parameters {
  constructor(private readonly values: URLSearchParams) {}

  static async ofBody(request: Request): Promise<Parameters> {
    const type = request.headers.get('content-type')?.toLowerCase();
    if (!type?.startsWith('application/x-www-form-urlencoded')) {
      throw new OAuthError(
        'invalid_request',
        'Send the body as application/x-www-form-urlencoded.',
      );
    }
    return new Parameters(new URLSearchParams(await request.text()));
  }

  all(name: string): string[] {
    return this.values.getAll(name).filter(Boolean);
  }

  optional(name: string): string | undefined {
    const [value, repeat] = this.all(name);
    if (repeat !== undefined) {
      throw new OAuthError('invalid_request', `Send ${name} only once.`);
    }
    return value;
  }

  required(name: string): string {
    const value = this.optional(name);
    if (value === undefined) {
      throw new OAuthError('invalid_request', `${name} is required.`);
    }
    return value;
  }
}
