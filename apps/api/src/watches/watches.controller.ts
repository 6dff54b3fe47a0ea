import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiAcceptedResponse, ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import type { Listing } from '#services/database/listing';
import { WatchesService } from '#services/watches/watches.service';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { RunStatusQuery } from '../runs/runs.dto.js';
import { FailuresEventDto, RowsEventDto, type WatchEventDto } from './events.dto.js';
import { ChangesQuery, NewWatchDto, WatchChangesDto, WatchesQuery } from './watch-orders.dto.js';
import { CreatedWatchDto, WatchDto, watchDto, WatchRunDto, watchRunDto } from './watches.dto.js';

@Controller('v1/watches')
export class WatchesController {
  constructor(private readonly watches: WatchesService) {}

  @Post()
  @Route('Watch a read tool for changes', { needs: 'watch' })
  @ApiCreatedResponse({ type: CreatedWatchDto })
  async create(@CurrentCaller() caller: Caller, @Body() order: NewWatchDto): Promise<CreatedWatchDto> {
    const watch = await this.watches.create(caller, order);
    return { ...watchDto(watch), secret: watch.secret };
  }

  @Get()
  @Route("List the caller's watches, newest first", { needs: 'watch' })
  @ApiListing(WatchDto)
  async list(@CurrentCaller() caller: Caller, @Query() query: WatchesQuery): Promise<Listing<WatchDto>> {
    const { items, next } = await this.watches.list(caller, query);
    return { items: items.map(watchDto), next };
  }

  @Get(':id')
  @Route('Read a watch with its last run', { needs: 'watch' })
  @ApiOkResponse({ type: WatchDto })
  async get(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<WatchDto> {
    return watchDto(await this.watches.get(caller, id));
  }

  @Patch(':id')
  @Route('Change a watch', { needs: 'watch' })
  @ApiOkResponse({ type: WatchDto })
  async change(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() changes: WatchChangesDto,
  ): Promise<WatchDto> {
    return watchDto(await this.watches.change(caller, id, changes));
  }

  @Post(':id/pause')
  @HttpCode(200)
  @Route('Pause a watch', { needs: 'watch' })
  @ApiOkResponse({ type: WatchDto })
  async pause(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<WatchDto> {
    return watchDto(await this.watches.pause(caller, id));
  }

  @Post(':id/resume')
  @HttpCode(200)
  @Route('Resume a watch, which runs at once', { needs: 'watch' })
  @ApiOkResponse({ type: WatchDto })
  async resume(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<WatchDto> {
    return watchDto(await this.watches.resume(caller, id));
  }

  @Post(':id/run')
  @HttpCode(202)
  @Route('Run a watch now', { needs: 'watch' })
  @ApiAcceptedResponse({ type: WatchDto })
  async runNow(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<WatchDto> {
    return watchDto(await this.watches.runNow(caller, id));
  }

  @Get(':id/changes')
  @Route("List a watch's events, for polling", { needs: 'watch' })
  @ApiListing(RowsEventDto, FailuresEventDto)
  changes(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() query: ChangesQuery,
  ): Promise<Listing<WatchEventDto>> {
    // The events are stored as JSON.
    return this.watches.changes(caller, id, query) as Promise<Listing<unknown>> as Promise<Listing<WatchEventDto>>;
  }

  @Get(':id/runs')
  @Route("List a watch's latest runs, newest first", { needs: 'watch' })
  @ApiListing(WatchRunDto)
  async runs(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() query: RunStatusQuery,
  ): Promise<Listing<WatchRunDto>> {
    const { tool } = await this.watches.get(caller, id);
    const { items, next } = await this.watches.runs(caller, id, query);
    return { items: items.map((run) => watchRunDto(run, tool)), next };
  }

  @Delete(':id')
  @HttpCode(204)
  @Route('Delete a watch with its history', { needs: 'watch' })
  @ApiNoContentResponse()
  remove(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.watches.remove(caller, id);
  }
}
