import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiAcceptedResponse, ApiBody, ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Person } from '#services/domain/policy';
import type { Listing } from '#services/database/listing';
import { EditsService } from '#services/versions/edits.service';
import { VersionsService } from '#services/versions/versions.service';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, HangUp, Route } from '../http/route-rules.js';
import { JobDto, jobDto } from '../jobs/jobs.dto.js';
import { ToolFileDto } from '../tools/tools.dto.js';
import { ComparisonDto } from './comparison.dto.js';
import {
  CompareQuery,
  NewFieldDto,
  RecipeQuery,
  RollBackDto,
  VersionDetailDto,
  versionDetailDto,
  VersionDto,
  versionDto,
  versionNumber,
  WordingDto,
} from './versions.dto.js';

@Controller('v1/tools/:name')
export class VersionsController {
  constructor(
    private readonly versions: VersionsService,
    private readonly edits: EditsService,
  ) {}

  @Get('versions')
  @Route("List a tool's versions, newest first", { needs: 'builder', quotesNoRows: true })
  @ApiListing(VersionDto)
  async list(@CurrentCaller() caller: Person, @Param('name') name: string): Promise<Listing<VersionDto>> {
    return { items: (await this.versions.list(caller, name)).map(versionDto) };
  }

  @Get('versions/:number')
  @Route('Read a version', { needs: 'builder', quotesNoRows: true })
  @ApiOkResponse({ type: VersionDetailDto })
  async get(
    @CurrentCaller() caller: Person,
    @Param('name') name: string,
    @Param('number') number: string,
  ): Promise<VersionDetailDto> {
    return versionDetailDto(await this.versions.get(caller, name, versionNumber(number)));
  }

  @Get('compare')
  @Route('Compare two versions step by step', { needs: 'builder', quotesNoRows: true })
  @ApiOkResponse({ type: ComparisonDto })
  compare(
    @CurrentCaller() caller: Person,
    @Param('name') name: string,
    @Query() query: CompareQuery,
  ): Promise<ComparisonDto> {
    return this.versions.compare(caller, name, query);
  }

  @Post('rollback')
  @Route('Publish an earlier version again, and pin it', { needs: 'builder', quotesNoRows: true })
  @ApiCreatedResponse({ type: VersionDetailDto })
  async rollBack(
    @CurrentCaller() caller: Person,
    @Param('name') name: string,
    @Body() body: RollBackDto,
  ): Promise<VersionDetailDto> {
    return versionDetailDto(await this.versions.rollBack(caller, name, body));
  }

  @Post('summary')
  @HttpCode(202)
  @Route("Change a tool's summary or title, at once", { needs: 'builder' })
  @ApiAcceptedResponse({ type: JobDto })
  async reword(
    @CurrentCaller() caller: Person,
    @Param('name') name: string,
    @Body() body: WordingDto,
  ): Promise<JobDto> {
    return jobDto(await this.edits.reword(caller, name, body));
  }

  @Post('fields')
  @HttpCode(202)
  @Route('Build a tool again with one more field', { needs: 'builder' })
  @ApiAcceptedResponse({ type: JobDto })
  async addField(
    @CurrentCaller() caller: Person,
    @Param('name') name: string,
    @Body() body: NewFieldDto,
    @HangUp() hangUp: AbortSignal,
  ): Promise<JobDto> {
    return jobDto(await this.edits.addField(caller, name, body, hangUp));
  }

  @Post('recipe')
  @HttpCode(202)
  @Route("Import a tool's changed file, as a validated version", { needs: 'admin', hasLargeBody: true })
  @ApiBody({ type: ToolFileDto })
  @ApiAcceptedResponse({ type: JobDto })
  async importFile(
    @CurrentCaller() caller: Person,
    @Param('name') name: string,
    @Body() file: unknown,
    @Query() query: RecipeQuery,
  ): Promise<JobDto> {
    return jobDto(await this.edits.importFile(caller, name, file, query));
  }
}
