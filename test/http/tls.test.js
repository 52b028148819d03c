import { copyFileSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { newCertificate } from '../support/certificate.js';
import { startHoldall } from '../support/holdall.js';
import { opensslPath } from '../support/parts.js';
import { send } from './request.js';

async function startSecure({ cert, key }) {
  const settings = { HOLDALL_TLS_CERT: cert, HOLDALL_TLS_KEY: key, HOLDALL_LOG: 'silent' };
  const holdall = await startHoldall({ settings });
  return { ...holdall, secure: holdall.origin.replace('http:', 'https:') };
}

describe.skipIf(!opensslPath)('built-in TLS', () => {
  it('serves https URLs over TLS 1.2 and later, and nothing else', async () => {
    const { ca, ...files } = newCertificate();
    const { origin, secure } = await startSecure(files);

    const document = await send(`${secure}/.well-known/pcp.json`, { ca, maxVersion: 'TLSv1.2' });
    expect(JSON.parse(document.text).mcp_endpoint).toBe(`${secure}/mcp`);
    expect((await send(secure, { ca })).headers).toHaveProperty('strict-transport-security');

    const old = { minVersion: 'TLSv1.1', maxVersion: 'TLSv1.1', ciphers: 'DEFAULT@SECLEVEL=0' };
    await expect(send(secure, { ca, ...old })).rejects.toThrow('alert protocol version');
    await expect(send(origin)).rejects.toThrow();
  });

  it('keeps its certificate through half a renewal, and takes the whole one', async () => {
    const [first, renewed] = [newCertificate(), newCertificate()];
    const { secure, host } = await startSecure(first);
    const statusTrusting = async ({ ca }) => (await send(`${secure}/healthz`, { ca })).status;
    const warn = vi.spyOn(host.log, 'warn');

    copyFileSync(renewed.cert, first.cert);
    await vi.waitFor(() => expect(warn).toHaveBeenCalled(), 20_000);
    expect(await statusTrusting(first)).toBe(200);

    copyFileSync(renewed.key, first.key);
    expect(await vi.waitFor(() => statusTrusting(renewed), 20_000)).toBe(200);
    await expect(statusTrusting(first)).rejects.toThrow('self-signed');
  });

  it('says which file is wrong', async () => {
    const { cert, key } = newCertificate();
    for (const [files, advice] of [
      [{ cert }, 'Set both'],
      [{ cert, key: `${key}.absent` }, 'HOLDALL_TLS_KEY names (ENOENT)'],
      [{ cert: key, key: cert }, 'HOLDALL_TLS_CERT must name'],
      [{ cert, key: cert }, 'HOLDALL_TLS_KEY must name'],
      [{ cert, key: newCertificate().key }, 'is not the key of'],
    ]) {
      await expect(startSecure(files)).rejects.toThrow(advice);
    }
  });
});
