import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiAcceptedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { BatchesService } from '#services/batches/batches.service';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { JobDto, jobDto } from '../jobs/jobs.dto.js';
import { BatchDto, BatchResultsDto, batchResultsDto, ResultsQuery } from './batches.dto.js';

@Controller('v1')
export class BatchesController {
  constructor(private readonly batches: BatchesService) {}

  @Post('tools/:name/batches')
  @HttpCode(202)
  @Route('Call a read tool for each of many inputs, as a job', { needs: 'droplets', hasLargeBody: true })
  @ApiAcceptedResponse({ type: JobDto })
  async start(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Body() { inputs, ...options }: BatchDto,
  ): Promise<JobDto> {
    return jobDto(await this.batches.start(caller, name, inputs, options));
  }

  @Get('jobs/:id/results')
  @Route("Read a batch's results, in the order of its inputs", { needs: 'droplets' })
  @ApiOkResponse({ type: BatchResultsDto })
  async results(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() query: ResultsQuery,
  ): Promise<BatchResultsDto> {
    return batchResultsDto(await this.batches.results(caller, id, query), query.status !== undefined);
  }

  @Post('jobs/:id/retry')
  @HttpCode(202)
  @Route("Run again a batch's inputs that failed or were never run", { needs: 'droplets' })
  @ApiAcceptedResponse({ type: JobDto })
  async retry(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<JobDto> {
    return jobDto(await this.batches.retry(caller, id));
  }
}
