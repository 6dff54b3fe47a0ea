import { Body, Controller, Delete, Get, Headers, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import {
  ApiAcceptedResponse,
  ApiBody,
  ApiCreatedResponse,
  ApiHeader,
  ApiNoContentResponse,
  ApiOkResponse,
} from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#services/access/policy';
import { CallsService } from '#services/calls/calls.service';
import { Catalog } from '#services/catalog/catalog';
import { ToolsService } from '#services/catalog/tools.service';
import { ToolStates } from '#services/heals/tool-states';
import type { Listing } from '#services/listing';
import { HeldCallDto } from '../approvals/approvals.dto.js';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, HangUp, Route } from '../http/route-rules.js';
import {
  CallAnswerDto,
  ImportQuery,
  RunToolDto,
  ToolDetailDto,
  toolDetailDto,
  ToolDto,
  toolDto,
  ToolFileDto,
} from './tools.dto.js';

@Controller('v1/tools')
export class ToolsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly calls: CallsService,
    private readonly tools: ToolsService,
    private readonly states: ToolStates,
  ) {}

  @Get()
  @Route('List the tools that the caller may call', { needs: 'droplets' })
  @ApiListing(ToolDto)
  list(@CurrentCaller() caller: Caller): Listing<ToolDto> {
    return { items: this.catalog.toolsFor(caller).map((tool) => toolDto(tool, this.states)) };
  }

  @Get(':name')
  @Route('Read a tool with its recipe', { needs: 'droplets' })
  @ApiOkResponse({ type: ToolDetailDto })
  get(@CurrentCaller() caller: Caller, @Param('name') name: string): ToolDetailDto {
    return toolDetailDto(this.tools.get(caller, name), this.states);
  }

  @Post(':name/run')
  @HttpCode(200)
  @Route('Call a tool', { needs: 'droplets' })
  @ApiOkResponse({ type: CallAnswerDto })
  @ApiAcceptedResponse({ type: HeldCallDto, description: 'The call needs approval, and has not run.' })
  @ApiHeader({ name: 'idempotency-key', required: false, description: 'Makes a write safe to repeat.' })
  async run(
    @CurrentCaller() caller: Caller,
    @Param('name') tool: string,
    @Body() { input, limit, fields, login, wait, maxAge }: RunToolDto,
    @HangUp() signal: AbortSignal,
    @Res({ passthrough: true }) reply: FastifyReply,
    @Headers('idempotency-key') idempotencyKey?: string,
  ): Promise<CallAnswerDto | HeldCallDto> {
    const answer = await this.calls.call(caller, {
      tool,
      input,
      limit,
      fields,
      login,
      maxAge,
      idempotencyKey,
      healWaitMs: wait === undefined ? undefined : wait * 1000,
      signal,
      via: 'rest',
      requestId: reply.request.id,
    });
    if ('approval' in answer) reply.status(202);
    return answer;
  }

  @Get(':name/export')
  @Route('Export a tool as a file', { needs: 'operator' })
  @ApiOkResponse({ type: ToolFileDto })
  export(@Param('name') name: string): ToolFileDto {
    return this.tools.export(name);
  }

  @Post('import')
  @Route('Import an exported tool', { needs: 'operator', hasLargeBody: true })
  @ApiBody({ type: ToolFileDto })
  @ApiCreatedResponse({ type: ToolDetailDto })
  async import(@Body() file: unknown, @Query() { replace, login }: ImportQuery): Promise<ToolDetailDto> {
    return toolDetailDto(await this.tools.import(file, replace === 'true', login), this.states);
  }

  @Delete(':name')
  @HttpCode(204)
  @Route('Delete a tool with all its versions', { needs: 'operator' })
  @ApiNoContentResponse()
  remove(@Param('name') name: string): Promise<void> {
    return this.tools.remove(name);
  }
}
