import { setTimeout as sleep } from 'node:timers/promises';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance } from 'fastify';
import { Config } from '#services/config/config';
import { log } from '#services/logging/log';
import { drainProviders } from '#services/drain';
import { Readiness } from '#services/process/readiness';
import { sendProblem } from '../http/problem.js';

const CLOSE_IDLE_EVERY_MS = 50;
/** For calls whose connection was cut to notice it, and to leave their runs. */
const CANCELLED_WITHIN_MS = 100;

/** A kept-alive connection can still bring a request after the port has closed. */
export function refuseWhenClosed(server: FastifyInstance): void {
  let isClosed = false;
  server.addHook('preClose', (done) => {
    isClosed = true;
    done();
  });
  server.addHook('onRequest', (_request, reply, done) => {
    if (!isClosed) return done();
    const detail = 'This API is stopping, and did nothing. Send the request again.';
    sendProblem(reply.header('retry-after', 1), { status: 503, code: 'service_unavailable', detail });
  });
}

/** Reports that it is not ready, closes the port, lets the work under way finish, and only then closes what that needs. */
export async function shutDown(app: NestFastifyApplication): Promise<void> {
  const { drainMs, shutdownMs } = app.get(Config).operation;
  const fastify = app.getHttpAdapter().getInstance();
  const { server } = fastify;
  app.get(Readiness).withdraw();
  if (server.listening) await sleep(drainMs);

  // A kept-alive connection that falls idle after the server began to close would hold it open.
  const closingIdle = setInterval(() => server.closeIdleConnections(), CLOSE_IDLE_EVERY_MS);
  const finished = Promise.all([fastify.close(), drainProviders(app)]).then(() => true);
  if (!(await Promise.race([finished, sleep(shutdownMs, false)]))) {
    log.warn('What is still under way after TOOLDROP_SHUTDOWN_SECONDS is cut short');
    server.closeAllConnections();
    await sleep(CANCELLED_WITHIN_MS);
  }
  clearInterval(closingIdle);
  await app.close();
}
