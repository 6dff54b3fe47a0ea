import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post, Query, Res } from '@nestjs/common';
import {
  ApiAcceptedResponse,
  ApiBody,
  ApiCreatedResponse,
  ApiHeader,
  ApiNoContentResponse,
  ApiOkResponse,
  ApiParam,
} from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { type Caller, may, reaches } from '#services/domain/policy';
import { CallsService } from '#services/calls/calls.service';
import { Catalog } from '#services/catalog/catalog';
import { ToolsService } from '#services/tools/tools.service';
import { ToolStates } from '#services/heals/tool-states';
import type { Listing } from '#services/database/listing';
import { HeldCallDto } from '../approvals/approvals.dto.js';
import { CallAnswerDto } from '../approvals/call-answer.dto.js';
import { ApiListing } from '../http/listing.dto.js';
import { connectionEndOf, CurrentCaller, Route } from '../http/route-rules.js';
import {
  ImportQuery,
  RunToolDto,
  ToolDetailDto,
  toolDetailDto,
  ToolDto,
  toolDto,
  ToolFileDto,
  ToolsQuery,
  ToolSwitchDto,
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
  list(@CurrentCaller() caller: Caller, @Query() { all }: ToolsQuery): Listing<ToolDto> {
    const tools =
      all === 'true' && may(caller, 'builder')
        ? this.catalog.allTools().filter(({ name }) => reaches(caller, name))
        : this.catalog.toolsFor(caller);
    return { items: tools.map((tool) => toolDto(caller, tool, this.states, this.catalog)) };
  }

  @Get(':name')
  @Route('Read a tool with its recipe', { needs: 'droplets' })
  @ApiOkResponse({ type: ToolDetailDto })
  get(@CurrentCaller() caller: Caller, @Param('name') name: string): ToolDetailDto {
    return toolDetailDto(caller, this.tools.get(caller, name), this.states, this.catalog);
  }

  @Patch(':name')
  @Route('Switch a tool on or off', { needs: 'admin', quotesNoRows: true })
  @ApiOkResponse({ type: ToolDetailDto })
  async switch(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Body() { enabled }: ToolSwitchDto,
  ): Promise<ToolDetailDto> {
    return toolDetailDto(caller, await this.catalog.switchTool(caller, name, enabled), this.states, this.catalog);
  }

  @Post(':name/run')
  @HttpCode(200)
  @Route('Call a tool', { needs: 'droplets', mayHaveFiles: true })
  @ApiOkResponse({ type: CallAnswerDto })
  @ApiAcceptedResponse({ type: HeldCallDto, description: 'The call needs approval, and has not run.' })
  @ApiHeader({ name: 'idempotency-key', required: false, description: 'Makes a write safe to repeat.' })
  @ApiParam({ name: 'name', type: String })
  // Nest resolves each parameter through several promises, which a short call feels.
  async run(@Body() body: RunToolDto, @Res() reply: FastifyReply): Promise<void> {
    const { caller, params, headers, socket, id } = reply.request;
    const { input, limit, fields, login, wait, maxAge } = body;
    const answer = await this.calls.call(caller, {
      tool: (params as { name: string }).name,
      input,
      limit,
      fields,
      login,
      maxAge,
      idempotencyKey: headers['idempotency-key'] as string | undefined,
      healWaitMs: wait === undefined ? undefined : wait * 1000,
      signal: connectionEndOf(socket),
      via: 'rest',
      requestId: id,
    });
    reply.status('approval' in answer ? 202 : 200).send(answer satisfies CallAnswerDto | HeldCallDto);
  }

  @Get(':name/export')
  @Route('Export a tool as a file', { needs: 'builder' })
  @ApiOkResponse({ type: ToolFileDto })
  export(@Param('name') name: string): ToolFileDto {
    return this.tools.export(name);
  }

  @Post('import')
  @Route('Import an exported tool', { needs: 'admin', hasLargeBody: true })
  @ApiBody({ type: ToolFileDto })
  @ApiCreatedResponse({ type: ToolDetailDto })
  async import(
    @CurrentCaller() caller: Caller,
    @Body() file: unknown,
    @Query() { replace, login }: ImportQuery,
  ): Promise<ToolDetailDto> {
    return toolDetailDto(
      caller,
      await this.tools.import(caller, file, replace === 'true', login),
      this.states,
      this.catalog,
    );
  }

  @Delete(':name')
  @HttpCode(204)
  @Route('Delete a tool with all its versions', { needs: 'builder', quotesNoRows: true })
  @ApiNoContentResponse()
  remove(@CurrentCaller() caller: Caller, @Param('name') name: string): Promise<void> {
    return this.tools.remove(caller, name);
  }
}
