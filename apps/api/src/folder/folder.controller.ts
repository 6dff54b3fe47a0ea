import { Body, Controller, HttpCode, Post } from '@nestjs/common';
import { ApiAcceptedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { FolderService } from '#services/folder/folder.service';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { ApplyDto, ExportOrderDto, FolderOrderDto, TrialsOrderDto } from './folder-orders.dto.js';
import { ExportedDto, PlanDto, planDto, TrialsDto } from './folder.dto.js';

const RULES = { needs: 'admin', hasLargeBody: true } as const;

@Controller('v1/folder')
export class FolderController {
  constructor(private readonly folder: FolderService) {}

  @Post('export')
  @HttpCode(200)
  @Route('Give all droplets, tools and watches as the files of a folder', { needs: 'admin' })
  @ApiOkResponse({ type: ExportedDto })
  export(@CurrentCaller() caller: Caller, @Body() { sitesFile, withChoices }: ExportOrderDto): Promise<ExportedDto> {
    return this.folder.export(caller, sitesFile, withChoices);
  }

  @Post('plan')
  @HttpCode(200)
  @Route('Say what applying a folder would do', RULES)
  @ApiOkResponse({ type: PlanDto })
  async plan(@CurrentCaller() caller: Caller, @Body() order: FolderOrderDto): Promise<PlanDto> {
    return planDto(await this.folder.plan(caller, order));
  }

  @Post('trials')
  @HttpCode(202)
  @Route("Try a folder's tools on their sites, and publish nothing", RULES)
  @ApiAcceptedResponse({ type: TrialsDto })
  async startTrials(@CurrentCaller() caller: Caller, @Body() { tools, ...order }: TrialsOrderDto): Promise<TrialsDto> {
    const jobs = await this.folder.startTrials(caller, order, tools);
    return { trials: Object.fromEntries(jobs.map(({ tool, id }) => [tool!, id])) };
  }

  @Post('apply')
  @HttpCode(200)
  @Route('Publish a folder whose changed tools have passed their trials', RULES)
  @ApiOkResponse({ type: PlanDto })
  async apply(@CurrentCaller() caller: Caller, @Body() { trials = {}, ...order }: ApplyDto): Promise<PlanDto> {
    const { plan, secrets } = await this.folder.apply(caller, order, trials);
    return planDto(plan, secrets);
  }
}
