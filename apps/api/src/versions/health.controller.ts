import { Controller, Delete, Get, HttpCode, Param, Post, Put } from '@nestjs/common';
import { ApiAcceptedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { HealthService } from '#services/tools/health.service';
import type { Listing } from '#services/database/listing';
import { VersionsService } from '#services/versions/versions.service';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { JobDto, jobDto } from '../jobs/jobs.dto.js';
import { HealthDto, healthDto } from './health.dto.js';

@Controller('v1')
export class HealthController {
  constructor(
    private readonly health: HealthService,
    private readonly versions: VersionsService,
  ) {}

  @Get('tools/:name/health')
  @Route("Read a tool's health, with its last heal and test", { needs: 'builder', quotesNoRows: true })
  @ApiOkResponse({ type: HealthDto })
  async get(@CurrentCaller() caller: Caller, @Param('name') name: string): Promise<HealthDto> {
    return healthDto(await this.health.report(caller, name));
  }

  @Put('tools/:name/pin')
  @Route('Keep the version in use from being replaced', { needs: 'builder', quotesNoRows: true })
  @ApiOkResponse({ type: HealthDto })
  async pin(@CurrentCaller() caller: Caller, @Param('name') name: string): Promise<HealthDto> {
    await this.versions.setPinned(caller, name, true);
    return this.get(caller, name);
  }

  @Delete('tools/:name/pin')
  @Route('Let a tool be healed and changed again', { needs: 'builder', quotesNoRows: true })
  @ApiOkResponse({ type: HealthDto })
  async unpin(@CurrentCaller() caller: Caller, @Param('name') name: string): Promise<HealthDto> {
    await this.versions.setPinned(caller, name, false);
    return this.get(caller, name);
  }

  @Post('tools/:name/heal')
  @HttpCode(202)
  @Route('Heal a tool now', { needs: 'builder' })
  @ApiAcceptedResponse({ type: JobDto })
  async heal(@CurrentCaller() caller: Caller, @Param('name') name: string): Promise<JobDto> {
    return jobDto(await this.health.heal(caller, name));
  }

  @Post('tools/:name/test')
  @HttpCode(202)
  @Route('Test a read tool now', { needs: 'builder' })
  @ApiAcceptedResponse({ type: JobDto })
  async test(@CurrentCaller() caller: Caller, @Param('name') name: string): Promise<JobDto> {
    return jobDto(await this.health.test(caller, name));
  }

  @Post('sites/:id/test')
  @HttpCode(200)
  @Route("Start a test of each of a site's read tools", { needs: 'admin' })
  @ApiListing(JobDto)
  async testSite(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<Listing<JobDto>> {
    return { items: (await this.health.testSite(caller, id)).map(jobDto) };
  }
}
