import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

export type Certificate = Record<'ca' | 'cert' | 'key', string>;

/** Makes a private authority, and a certificate from it for 127.0.0.1 and `secure.test`. Resolves to their paths. */
export async function issueCertificate(dir: string): Promise<Certificate> {
  const request = (args: string): Promise<unknown> =>
    promisify(execFile)(
      'openssl',
      `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 ${args}`.split(' '),
      { cwd: dir },
    );
  await request('-subj /CN=authority -keyout ca.key -out ca.pem');
  await request(
    '-subj /CN=store -addext subjectAltName=IP:127.0.0.1,DNS:secure.test -CA ca.pem -CAkey ca.key -keyout key.pem -out cert.pem',
  );
  return { ca: join(dir, 'ca.pem'), cert: join(dir, 'cert.pem'), key: join(dir, 'key.pem') };
}
