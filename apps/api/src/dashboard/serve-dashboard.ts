import { join } from 'node:path';
import { fastifyStatic } from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { packageFolder } from '#services/config/package-folder';

const FILES = join(packageFolder, 'dist/apps/dashboard');

/** Nothing inline, nothing from elsewhere, and no way to turn a string into markup. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

const HEADERS = {
  'content-security-policy': POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

/** The page keeps its place in the address's fragment, so every other path stays the API's. */
export async function serveDashboard(server: FastifyInstance): Promise<void> {
  await server.register(fastifyStatic, { root: FILES, serve: false, suppressWarning: true });
  const open = { config: { rules: { needs: 'nothing' } } } as const;
  server.get('/', open, (_request, reply) => reply.headers(HEADERS).sendFile('index.html', { maxAge: 0 }));
  // An asset's name holds a digest of its contents.
  server.get<{ Params: { name: string } }>('/assets/:name(^[\\w-]+\\.\\w+$)', open, ({ params }, reply) =>
    reply.headers(HEADERS).sendFile(`assets/${params.name}`, { maxAge: '365d', immutable: true }),
  );
}
