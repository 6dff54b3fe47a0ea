import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiAcceptedResponse, ApiBody, ApiCreatedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Listing } from '#services/listing';
import { EditsService } from '#services/versions/edits.service';
import { VersionsService } from '#services/versions/versions.service';
import { ApiListing } from '../http/listing.dto.js';
import { HangUp, Route } from '../http/route-rules.js';
import { JobDto, jobDto } from '../jobs/jobs.dto.js';
import { ToolFileDto } from '../tools/tools.dto.js';
import {
  CompareQuery,
  ComparisonDto,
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
  @Route("List a tool's versions, newest first", { needs: 'operator' })
  @ApiListing(VersionDto)
  async list(@Param('name') name: string): Promise<Listing<VersionDto>> {
    return { items: (await this.versions.list(name)).map(versionDto) };
  }

  @Get('versions/:number')
  @Route('Read a version', { needs: 'operator' })
  @ApiOkResponse({ type: VersionDetailDto })
  async get(@Param('name') name: string, @Param('number') number: string): Promise<VersionDetailDto> {
    return versionDetailDto(await this.versions.get(name, versionNumber(number)));
  }

  @Get('compare')
  @Route('Compare two versions step by step', { needs: 'operator' })
  @ApiOkResponse({ type: ComparisonDto })
  compare(@Param('name') name: string, @Query() query: CompareQuery): Promise<ComparisonDto> {
    return this.versions.compare(name, query);
  }

  @Post('rollback')
  @Route('Publish an earlier version again, and pin it', { needs: 'operator' })
  @ApiCreatedResponse({ type: VersionDetailDto })
  async rollBack(@Param('name') name: string, @Body() body: RollBackDto): Promise<VersionDetailDto> {
    return versionDetailDto(await this.versions.rollBack(name, body));
  }

  @Post('summary')
  @HttpCode(202)
  @Route("Change a tool's summary or title, at once", { needs: 'operator' })
  @ApiAcceptedResponse({ type: JobDto })
  async reword(@Param('name') name: string, @Body() body: WordingDto): Promise<JobDto> {
    return jobDto(await this.edits.reword(name, body));
  }

  @Post('fields')
  @HttpCode(202)
  @Route('Build a tool again with one more field', { needs: 'operator' })
  @ApiAcceptedResponse({ type: JobDto })
  async addField(
    @Param('name') name: string,
    @Body() body: NewFieldDto,
    @HangUp() hangUp: AbortSignal,
  ): Promise<JobDto> {
    return jobDto(await this.edits.addField(name, body, hangUp));
  }

  @Post('recipe')
  @HttpCode(202)
  @Route("Import a tool's changed file, as a validated version", { needs: 'operator', hasLargeBody: true })
  @ApiBody({ type: ToolFileDto })
  @ApiAcceptedResponse({ type: JobDto })
  async importFile(@Param('name') name: string, @Body() file: unknown, @Query() query: RecipeQuery): Promise<JobDto> {
    return jobDto(await this.edits.importFile(name, file, query));
  }
}
