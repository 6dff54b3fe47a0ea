import { Body, Controller, Param, Put } from '@nestjs/common';
import { ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { Politeness } from '#services/tools/politeness';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { CacheDto } from './limits.dto.js';

@Controller('v1/tools')
export class CacheController {
  constructor(private readonly politeness: Politeness) {}

  @Put(':name/cache')
  @Route("Set how long a read tool's answers are reused", { needs: 'admin', quotesNoRows: true })
  @ApiOkResponse({ type: CacheDto })
  async set(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Body() { seconds }: CacheDto,
  ): Promise<CacheDto> {
    await this.politeness.cacheTool(caller, name, seconds);
    return { seconds };
  }
}
