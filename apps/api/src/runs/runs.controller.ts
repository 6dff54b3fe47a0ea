import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { RunLog } from '#services/runs/run-log';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { RunDto, runDto, RunsQuery } from './runs.dto.js';

@Controller('v1/runs')
export class RunsController {
  constructor(private readonly runs: RunLog) {}

  @Get()
  @Route('List calls, newest first', { needs: 'member' })
  @ApiListing(RunDto)
  async list(@CurrentCaller() caller: Caller, @Query() query: RunsQuery): Promise<Listing<RunDto>> {
    const { items, next } = await this.runs.list(caller, query);
    return { items: items.map(runDto), next };
  }

  @Get(':id')
  @Route('Read the record of a call', { needs: 'member' })
  @ApiOkResponse({ type: RunDto })
  async get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<RunDto> {
    return runDto(await this.runs.get(caller, id));
  }
}
