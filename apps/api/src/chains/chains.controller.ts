import { Body, Controller, Post } from '@nestjs/common';
import { ApiCreatedResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { Catalog } from '#services/catalog/catalog';
import { ChainsService } from '#services/chains/chains.service';
import { ToolStates } from '#services/heals/tool-states';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { ToolDetailDto, toolDetailDto } from '../tools/tools.dto.js';
import { ChainDto } from './chains.dto.js';

@Controller('v1/chains')
export class ChainsController {
  constructor(
    private readonly chains: ChainsService,
    private readonly catalog: Catalog,
    private readonly states: ToolStates,
  ) {}

  @Post()
  @Route('Make a tool of read tools, where each row of one is the input of the next', { needs: 'build' })
  @ApiCreatedResponse({ type: ToolDetailDto })
  async save(@CurrentCaller() caller: Caller, @Body() body: ChainDto): Promise<ToolDetailDto> {
    return toolDetailDto(caller, await this.chains.save(caller, body), this.states, this.catalog);
  }
}
