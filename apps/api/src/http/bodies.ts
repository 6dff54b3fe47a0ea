import { type Readable, Transform } from 'node:stream';
import { UnsupportedMediaTypeException } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Catalog } from '#services/catalog/catalog';
import { takesFiles } from '#services/domain/droplet';
import { ServiceError } from '#services/errors';
import { parseJsonBody } from './json-body.js';
import { PastUsualLimit } from './problem.js';
import { BODY_LIMIT_BYTES } from './route-rules.js';

/** What all requests under way may have beyond the usual limit: room for two of the largest. */
const SHARED_BYTES = 64 * 1024 * 1024;
const COMPRESSION = /gzip|deflate|br|zstd|compress/i;

/** Every body is JSON whatever its type says, so that `curl -d` works. No cookie authorises, so no form can abuse that. */
export function readBodies(server: FastifyInstance, catalog: Catalog): void {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('*', { parseAs: 'buffer' }, ({ headers }, body, done) => {
    let value: unknown;
    try {
      const coding = headers['content-encoding'];
      if (coding !== undefined && COMPRESSION.test(coding)) {
        throw new UnsupportedMediaTypeException('The body is compressed. Send it without a Content-Encoding.');
      }
      value = parseJsonBody(body as Buffer);
    } catch (error) {
      return done(error as Error);
    }
    done(null, value);
  });

  const room = new SharedRoom();
  server.addHook('onRoute', (route) => {
    const { hasLargeBody, mayHaveFiles, streamsBody } = route.config?.rules ?? {};
    if (streamsBody) {
      route.preParsing = ({ raw: { headers } }, _reply, payload, done) => {
        // Fastify leaves a request alone that announces no body.
        for (const name of ['content-type', 'content-length', 'transfer-encoding']) delete headers[name];
        done(null, payload);
      };
    }
    if (!hasLargeBody && !mayHaveFiles) return;
    route.preParsing = (request, reply, payload, done) => {
      if (!mayBeLarge(request)) return done(null, payload);
      const isWelcome = hasLargeBody ?? takesFiles(catalog.findTool((request.params as { name: string }).name));
      done(null, room.admit(payload, reply, isWelcome));
    };
  });
}

function mayBeLarge({ headers }: FastifyRequest): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > BODY_LIMIT_BYTES;
}

/** Counts bytes as they arrive, so that a sender cannot take the room by only announcing a large body. */
class SharedRoom {
  private used = 0;

  admit(payload: Readable, reply: FastifyReply, mayExceed: boolean): Readable {
    let [received, taken] = [0, 0];
    const counter = new Transform({
      transform: (chunk: Buffer, _encoding, pass) => {
        received += chunk.length;
        const more = Math.max(received - BODY_LIMIT_BYTES, 0) - taken;
        if (more > 0 && !mayExceed) return pass(new PastUsualLimit(BODY_LIMIT_BYTES));
        if (this.used + more > SHARED_BYTES) {
          reply.header('retry-after', 1);
          return pass(new ServiceError('service_unavailable', 'Too many large bodies are under way. Try again.'));
        }
        this.used += more;
        taken += more;
        pass(null, chunk);
      },
    });
    // A refusal after Fastify has stopped listening, as it does at the route's own limit, concerns nobody.
    counter.on('error', () => undefined);
    payload.once('error', (error) => counter.destroy(error));
    const giveBack = (): void => {
      payload.unpipe(counter).resume();
      this.used -= taken;
    };
    if (reply.raw.closed) return payload;
    reply.raw.once('close', giveBack);
    return payload.pipe(counter);
  }
}
