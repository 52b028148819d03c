import { describe, expect, test, vi } from 'vitest';
import { fetchJson } from '../../src/remote/fetch-json.ts';
import { internet, isPublicAddress } from '../../src/remote/network.ts';
import { opensslPath } from '../support/parts.js';
import { startClientSite } from './client-site.js';

const LIMITS = { bytes: 100, milliseconds: 20_000 };

// Only text is judged here: nothing connects to any of these.
test('no special-purpose address counts as public, in any IPv6 wrapping', () => {
  const special = `0.0.0.0 10.0.0.1 100.64.0.1 127.0.0.2 169.254.0.1 172.16.0.1 192.0.0.8 192.0.2.1
    192.168.0.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fc00::1 fe80::1 fe80::1%eth0
    fec0::1 ff02::1 2001:db8::1 ::ffff:10.0.0.1 ::10.0.0.1 ::a00:1 64:ff9b::a00:1 64:ff9b:1::1
    2002:a00:1:: 2001::1 nonsense`;
  expect(special.split(/\s+/).filter(isPublicAddress)).toEqual([]);
  expect(['172.32.0.1', '100.128.0.1', '2a00::1'].every(isPublicAddress)).toBe(true);
});

describe.skipIf(!opensslPath)('fetching a stranger’s URL', () => {
  async function start() {
    const site = await startClientSite();
    site.pages['/doc'] = { fine: true };
    const get = (path, network, limits) =>
      fetchJson(
        new URL(path, site.origin),
        { ...LIMITS, ...limits },
        { ...site.network, ...network },
      );
    return { site, get };
  }

  test('opens no connection unless every address of the name is allowed', async () => {
    const { site, get } = await start();
    const both = async () => [
      { address: '127.0.0.1', family: 4 },
      { address: '::1', family: 6 },
    ];
    const networks = [
      { allows: internet.allows },
      { resolve: both },
      { resolve: async () => [] },
      { resolve: () => Promise.reject(new Error('no such name')) },
    ];
    for (const network of networks) {
      await expect(get('/doc', network)).rejects.toThrow('from a public address');
    }
    const starts = [
      'https://127.0.0.1',
      'https://0x7f.1',
      'https://[::1]',
      'http://app.example',
      'https://me@app.example',
    ];
    for (const start of starts) {
      await expect(get(`${start}:${site.port}/doc`)).rejects.toThrow('must be at an https URL');
    }
    expect(site.connections).toBe(0);
  });

  test('connects to the address that it checked, and checks again the next time', async () => {
    const { site, get } = await start();
    const resolve = vi.fn(async () => [{ address: '::1', family: 6 }]);
    resolve.mockImplementationOnce(site.network.resolve);
    expect((await get('/doc', { resolve })).json).toEqual({ fine: true });
    expect(resolve).toHaveBeenCalledTimes(1);
    await expect(get('/doc', { resolve })).rejects.toThrow('from a public address');
    expect(site.connections).toBe(1);
  });

  test('follows no redirect, and takes only JSON of a bounded size', async () => {
    const { site, get } = await start();
    site.pages['/moved'] = (res) => res.writeHead(302, { location: '/doc' }).end();
    site.pages['/endless'] = (res) => res.write(' '.repeat(101));
    site.pages['/html'] = (res) => res.end('<p>');
    await expect(get('/moved')).rejects.toThrow('status 302');
    await expect(get('/endless')).rejects.toThrow('larger than 100 bytes');
    await expect(get('/html')).rejects.toThrow('not JSON');
    expect(site.visits).not.toContain('/doc');
  });

  test('gives up on a stalled lookup or body, and on a certificate that does not fit', async () => {
    const { site, get } = await start();
    site.pages['/stalls'] = (res) => res.write('{');
    const brief = { milliseconds: 300 };
    const attempts = [
      () => get('/stalls', {}, brief),
      () => get('/doc', { resolve: () => new Promise(() => {}) }, brief),
      () => get('/doc', { agent: internet.agent }),
      () => get(`https://other.example:${site.port}/doc`),
    ];
    for (const attempt of attempts) {
      await expect(attempt()).rejects.toMatchObject({ name: 'FetchFailure', isTransient: true });
    }
    expect(site.visits).not.toContain('/doc');
  });
});
