import { generate } from 'selfsigned';
import { scratchFile } from './scratch.js';

export type Certificate = Awaited<ReturnType<typeof certificate>>;

/** A self-signed certificate for localhost, as text and as files. */
export async function certificate(name: string) {
  const pem = await generate([{ name: 'commonName', value: name }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'localhost' }] }],
  });
  return { pem, files: { cert: scratchFile(`${name}.crt`, pem.cert), key: scratchFile(`${name}.key`, pem.private) } };
}
