import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { nginxPath } from '../support/parts.js';
import { tempFolder } from '../support/places.js';

/**
 * A proxy on a loopback port, in one process that keeps all its files in a folder of its own. With
 * `cert` it ends TLS. With `nodes`, a list of origins, it takes them in turn.
 */
export async function startNginx({ port, upstream = 'http://nodes', nodes, cert, key }) {
  const folder = tempFolder();
  const scratch = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  const servers = nodes?.map((origin) => `server ${new URL(origin).host} max_fails=0;`);
  const config = `
    daemon off;
    master_process off;
    pid nginx.pid;
    error_log stderr ${nodes ? 'crit' : 'error'};
    events {}
    http {
      access_log off;
      ${scratch.map((name) => `${name}_temp_path ${name};`).join('\n')}
      ${servers ? `upstream nodes { ${servers.join(' ')} }` : ''}
      server {
        listen 127.0.0.1:${port} ${cert ? 'ssl' : ''};
        ${cert ? `ssl_certificate "${cert}"; ssl_certificate_key "${key}";` : ''}
        location / {
          proxy_pass ${upstream};
          proxy_set_header X-Forwarded-Host $http_host;
          proxy_set_header X-Forwarded-Proto $scheme;
          proxy_set_header X-Forwarded-For $remote_addr;
        }
      }
    }`;
  writeFileSync(join(folder, 'nginx.conf'), config);

  const args = ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'];
  const nginx = spawn(nginxPath, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  const ended = once(nginx, 'close');
  onTestFinished(async () => {
    nginx.kill();
    await ended;
  });
  // It writes this file once its port is open.
  await vi.waitUntil(() => existsSync(join(folder, 'nginx.pid')), { timeout: 30_000 });
}
