import { Body, Controller, Get, HttpCode, Param, Post } from '@nestjs/common';
import { ApiAcceptedResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { CorrectionsService } from '#services/corrections/corrections.service';
import type { Listing } from '#services/database/listing';
import { CorrectionDto } from '../http/correction.dto.js';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { JobDto, jobDto } from '../jobs/jobs.dto.js';
import { KeptCorrectionDto } from './corrections.dto.js';

@Controller('v1/tools/:name/corrections')
export class CorrectionsController {
  constructor(private readonly corrections: CorrectionsService) {}

  @Post()
  @HttpCode(202)
  @Route('Correct a tool by example, as a validated version', { needs: 'build' })
  @ApiAcceptedResponse({ type: JobDto })
  async correct(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Body() body: CorrectionDto,
  ): Promise<JobDto> {
    const { input, rows, notRows } = body;
    return jobDto(await this.corrections.start(caller, name, { input, rows, notRows }));
  }

  @Get()
  @Route("List a tool's corrections, oldest first", { needs: 'build' })
  @ApiListing(KeptCorrectionDto)
  async list(@CurrentCaller() caller: Caller, @Param('name') name: string): Promise<Listing<KeptCorrectionDto>> {
    return { items: await this.corrections.list(caller, name) };
  }
}
