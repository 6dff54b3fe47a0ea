import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import http, { type RequestListener, type Server } from 'node:http';
import https from 'node:https';
import { type AddressInfo, connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';

export interface Identity {
  key: string;
  cert: string;
}

export interface Authority {
  file: string;
  /** Takes a list of alternative names, such as `DNS:localhost,IP:127.0.0.1`. The chain ends with the authority. */
  issue(names: string): Identity;
  /** As `issue`, by way of an intermediate authority, which the chain lacks. */
  issueIndirectly(names: string): Identity & { intermediateFile: string };
  remove(): void;
}

export function makeAuthority(): Authority {
  const folder = mkdtempSync(join(tmpdir(), 'tooldrop-ca-'));
  const make = (name: string, ...more: string[]): Identity => {
    const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=${name}`;
    const files = ['-keyout', `${name}.key`, '-out', `${name}.pem`];
    execFileSync('openssl', [...options.split(' '), ...files, ...more], { cwd: folder, stdio: 'pipe' });
    const read = (ending: string) => readFileSync(join(folder, `${name}.${ending}`), 'utf8');
    return { key: read('key'), cert: read('pem') };
  };
  const root = make('ca');
  const issueBy = (issuer: string, names: string): Identity => {
    const extensions = ['-addext', `subjectAltName=${names}`, '-addext', 'basicConstraints=CA:FALSE'];
    return make('site', '-CA', `${issuer}.pem`, '-CAkey', `${issuer}.key`, ...extensions);
  };
  return {
    file: join(folder, 'ca.pem'),
    issue(names) {
      const { key, cert } = issueBy('ca', names);
      return { key, cert: cert + root.cert };
    },
    issueIndirectly(names) {
      const { cert } = make('between', '-CA', 'ca.pem', '-CAkey', 'ca.key');
      writeFileSync(join(folder, 'both.pem'), cert + root.cert);
      return { ...issueBy('between', names), intermediateFile: join(folder, 'both.pem') };
    },
    remove: () => rmSync(folder, { recursive: true }),
  };
}

/** It ends with the test's process. */
async function listen(server: Server): Promise<number> {
  await once(server.unref().listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Gives its port. */
export function startTlsSite(identity: Identity, answer: RequestListener): Promise<number> {
  return listen(https.createServer(identity, answer));
}

/** A `CONNECT` proxy that notes each target, and leads every host to the same port on loopback. */
export async function startProxy({ credentials, identity }: { credentials?: string; identity?: Identity } = {}) {
  const targets: string[] = [];
  const server = identity ? https.createServer(identity) : http.createServer();
  server.on('connect', ({ url = '', headers }: http.IncomingMessage, client: Duplex) => {
    client.on('error', () => undefined);
    const isKnown = !credentials || headers['proxy-authorization'] === `Basic ${btoa(credentials)}`;
    if (!isKnown) return void client.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
    targets.push(url);
    const site = connect(Number(url.split(':').at(-1)), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(site).pipe(client);
    });
    site.on('error', () => client.end('HTTP/1.1 502 Bad Gateway\r\n\r\n'));
    client.on('close', () => site.destroy());
  });
  return { host: `127.0.0.1:${await listen(server)}`, targets };
}
