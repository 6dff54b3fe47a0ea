import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { Gate } from '#services/access/gate';
import { Catalog } from '#services/catalog/catalog';
import type { Config } from '#services/config/config';
import { nestLog } from '#services/logging/nest-log';
import { Peers } from '#services/process/peers';
import { ApiModule } from './api.module.js';
import { serveDashboard } from './dashboard/serve-dashboard.js';
import { readBodies } from './http/bodies.js';
import { DtoPipe } from './http/dto.pipe.js';
import { ProblemFilter, sendProblem } from './http/problem.js';
import { BODY_LIMIT_BYTES, enforceRouteRules } from './http/route-rules.js';
import { serverLimits } from './http/server-limits.js';
import { keepInStep } from './keep-in-step.js';
import { serveOAuth } from './oauth/serve-oauth.js';
import { serveOpenApi } from './openapi.js';
import { observeRequests } from './http/observe-requests.js';
import { requestIdOf } from './http/request-id.js';
import { refuseWhenClosed } from './operation/shut-down.js';

export async function createApi(config: Config): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    genReqId: requestIdOf,
    // Express-style middleware, which nothing here uses, would cost every request a routing of its own.
    skipMiddie: true,
    bodyLimit: BODY_LIMIT_BYTES,
    ...serverLimits(config.requestLimitMs),
    // Fastify's own answers are not problems.
    return503OnClosing: false,
    frameworkErrors: (error: FastifyError, _request: FastifyRequest, reply: FastifyReply) =>
      sendProblem(reply, { status: error.statusCode ?? 400, code: 'invalid_input', detail: error.message }),
  });
  const app = await NestFactory.create<NestFastifyApplication>(ApiModule.with(config), adapter, {
    logger: nestLog,
    abortOnError: false,
    bodyParser: false,
  });

  const server = app.getHttpAdapter().getInstance();
  readBodies(server, app.get(Catalog));
  observeRequests(server);
  refuseWhenClosed(server);
  enforceRouteRules(server, app.get(Gate), app.get(Catalog));
  keepInStep(server, app.get(Peers));
  app.useGlobalPipes(new DtoPipe());
  app.useGlobalFilters(new ProblemFilter());
  serveOpenApi(app);
  await serveOAuth(app);
  await serveDashboard(server);
  return app;
}
