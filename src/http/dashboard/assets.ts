import { accepts } from 'hono/accepts';
import { getMimeType } from 'hono/utils/mime';
import type { SiteContext } from '../../web/site.ts';
import type { Build } from './build.ts';

const SUFFIXES: Record<string, string> = { br: '.br', gzip: '.gz', identity: '' };

/** A built file, compressed beforehand. Its name changes with its content, so it keeps for good. */
export function sendAsset(c: SiteContext, { assets }: Build, name: string): Response | undefined {
  const supports = Object.keys(SUFFIXES).filter((coding) => assets.has(name + SUFFIXES[coding]));
  const coding = accepts(c, {
    header: 'Accept-Encoding',
    supports,
    default: 'identity',
    match: (accepted) =>
      supports.find((ours) => accepted.some(({ type, q }) => type === ours && q > 0)) ?? 'identity',
  });
  const bytes = assets.get(name + SUFFIXES[coding]);
  return (
    bytes &&
    c.body(bytes, 200, {
      'Content-Type': getMimeType(name) ?? 'application/octet-stream',
      ...(coding !== 'identity' && { 'Content-Encoding': coding }),
      Vary: 'Accept-Encoding',
      'Cache-Control': 'public, max-age=31536000, immutable',
      'X-Content-Type-Options': 'nosniff',
      'Cross-Origin-Resource-Policy': 'same-origin',
    })
  );
}
