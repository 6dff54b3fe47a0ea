import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Controller, Get, Param, Query, Res } from '@nestjs/common';
import { ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { type Caller, may } from '#services/domain/policy';
import { Statistics } from '#services/runs/statistics';
import { Config } from '#services/config/config';
import { Installation } from '#services/temporal/installation';
import { Screenshots } from '#services/jobs/screenshots';
import { scheduleUrl } from '#services/temporal/temporal-ui';
import { packageFolder } from '#services/config/package-folder';
import { WatchesService } from '#services/watches/watches.service';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { API_VERSION } from '../version.js';
import { AboutDto, ScheduleLinkDto, ScreenshotDto, StatisticsDto, StatisticsQuery } from './insights.dto.js';

@Controller('v1')
export class InsightsController {
  constructor(
    private readonly config: Config,
    private readonly installation: Installation,
    private readonly statistics: Statistics,
    private readonly screenshots: Screenshots,
    private readonly watches: WatchesService,
  ) {}

  @Get('about')
  @Route('Describe this installation', { needs: 'member' })
  @ApiOkResponse({ type: AboutDto })
  about(@CurrentCaller() caller: Caller): AboutDto {
    // Desktop apps start programs without the shell's PATH. The Docker image has no such script.
    const script = join(packageFolder, 'scripts/tooldrop.mjs');
    const isAdmin = may(caller, 'admin');
    const command = isAdmin && existsSync(script) ? [process.execPath, script] : ['tooldrop'];
    return { version: API_VERSION, temporalUiUrl: isAdmin ? this.config.temporalUiUrl : undefined, command };
  }

  @Get('statistics')
  @Route('Count calls and errors over time, with their p50 and p95', { needs: 'member' })
  @ApiOkResponse({ type: StatisticsDto })
  count(@CurrentCaller() caller: Caller, @Query() { period, tool }: StatisticsQuery): Promise<StatisticsDto> {
    return this.statistics.of(caller, period, tool);
  }

  @Get('jobs/:id/screenshot')
  @Route("Read the latest picture of a job's browser", { needs: 'droplets' })
  @ApiOkResponse({ type: ScreenshotDto })
  @ApiNoContentResponse({ description: 'There is none.' })
  async screenshot(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ScreenshotDto | undefined> {
    const screenshot = await this.screenshots.latest(caller, id);
    reply.header('cache-control', 'no-store').status(screenshot ? 200 : 204);
    return screenshot;
  }

  @Get('watches/:id/schedule')
  @Route("Find a watch's schedule in Temporal's UI", { needs: 'admin' })
  @ApiOkResponse({ type: ScheduleLinkDto })
  async schedule(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<ScheduleLinkDto> {
    return {
      url: scheduleUrl(this.config, this.installation.watchPrefix + (await this.watches.demandOwn(caller, id))),
    };
  }
}
