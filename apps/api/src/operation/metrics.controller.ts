import { Controller, Get, Headers, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Config } from '#services/config/config';
import { ServiceError } from '#services/errors';
import { registry } from '#services/metrics/metrics';
import { METRICS_KEY_NEEDED, opensMetrics } from '#services/access/metrics-key';
import { StoredState } from '#services/process/stored-state';
import { Route } from '../http/route-rules.js';

@ApiExcludeController()
@Controller('metrics')
export class MetricsController {
  constructor(
    private readonly config: Config,
    private readonly stored: StoredState,
  ) {}

  /** It checks the key itself. The gate does not know the metrics key, which therefore opens no other route. */
  @Get()
  @Route('Metrics for Prometheus', { needs: 'nothing' })
  async read(@Res() reply: FastifyReply, @Headers('authorization') authorization?: string): Promise<void> {
    if (!opensMetrics(this.config, authorization)) throw new ServiceError('unauthorized', METRICS_KEY_NEEDED);
    const parts = await Promise.all([registry.metrics(), this.stored.describe()]);
    reply.type(registry.contentType).send(parts.join('\n'));
  }
}
