import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiAcceptedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { BuildsService } from '#services/jobs/builds.service';
import { JobsService } from '#services/jobs/jobs.service';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, HangUp, Route } from '../http/route-rules.js';
import { BuildDto } from './build.dto.js';
import { AnswerDto, JobDto, jobDto, JobsQuery, MAX_WAIT_SECONDS, WaitQuery } from './jobs.dto.js';
import { BuildRequestDto, ResumeDto } from './resume.dto.js';

@Controller('v1')
export class JobsController {
  constructor(
    private readonly builds: BuildsService,
    private readonly jobs: JobsService,
  ) {}

  @Post('builds')
  @HttpCode(202)
  @Route('Build a tool', { needs: 'build', hasLargeBody: true })
  @ApiAcceptedResponse({ type: JobDto })
  async build(@CurrentCaller() caller: Caller, @Body() body: BuildDto): Promise<JobDto> {
    return jobDto(await this.builds.start(caller, body));
  }

  @Get('jobs')
  @Route('List jobs, newest first; all but an admin see only their own', { needs: 'droplets' })
  @ApiListing(JobDto)
  async list(@CurrentCaller() caller: Caller, @Query() query: JobsQuery): Promise<Listing<JobDto>> {
    const { items, next } = await this.jobs.list(caller, query);
    // An outline and rows are bulky, and for whoever reads their job.
    const brief = items.map((job) => ({
      ...job,
      uncheckedRows: undefined,
      error: job.error && { ...job.error, outline: undefined },
    }));
    return { items: brief.map(jobDto), next };
  }

  @Get('jobs/:id')
  @Route('Read a job, or wait for its end', { needs: 'droplets' })
  @ApiOkResponse({ type: JobDto })
  async get(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() { wait }: WaitQuery,
    @HangUp() hangUp: AbortSignal,
  ): Promise<JobDto> {
    return jobDto(await this.jobs.wait(caller, id, Math.min(wait, MAX_WAIT_SECONDS) * 1000, hangUp));
  }

  @Post('jobs/:id/answers')
  @HttpCode(200)
  @Route("Answer a job's question", { needs: 'droplets' })
  @ApiOkResponse({ type: JobDto })
  async answer(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() { question, answer, reader }: AnswerDto,
  ): Promise<JobDto> {
    return jobDto(await this.jobs.answer(caller, id, question, { answer, reader }));
  }

  @Get('jobs/:id/request')
  @Route('Read what a build was asked', { needs: 'build' })
  @ApiOkResponse({ type: BuildRequestDto })
  request(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<BuildRequestDto> {
    return this.builds.requestOf(caller, id);
  }

  @Post('jobs/:id/resume')
  @HttpCode(202)
  @Route('Go on with a failed or cancelled build, as a new job', { needs: 'build', hasLargeBody: true })
  @ApiAcceptedResponse({ type: JobDto })
  async resume(@CurrentCaller() caller: Caller, @Param('id') id: string, @Body() body: ResumeDto): Promise<JobDto> {
    return jobDto(await this.builds.resume(caller, id, body));
  }

  @Delete('jobs/:id')
  @Route('Cancel a job', { needs: 'droplets' })
  @ApiOkResponse({ type: JobDto })
  async cancel(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<JobDto> {
    return jobDto(await this.jobs.cancel(caller, id));
  }
}
