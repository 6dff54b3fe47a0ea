import { Body, Controller, Get, HttpCode, Param, Post, Query, Req, Res } from '@nestjs/common';
import { ApiAcceptedResponse, ApiOkResponse } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Caller } from '#services/domain/policy';
import { ClientRequests } from '#services/accounts/client-requests';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { bearerOf, CurrentCaller, Route } from '../http/route-rules.js';
import { ApprovedClientDto, approvedClientDto, rightsOf } from './access.dto.js';
import {
  ClientDecisionDto,
  ClientRequestDto,
  clientRequestDto,
  ClientRequestsQuery,
  IntroductionDto,
  NewClientRequestDto,
} from './client-requests.dto.js';

@Controller('v1/client-requests')
export class ClientRequestsController {
  constructor(private readonly requests: ClientRequests) {}

  @Post()
  @HttpCode(202)
  @Route('Ask to be approved as an app', { needs: 'nothing', strangersPerMinute: 10 })
  @ApiAcceptedResponse({ type: NewClientRequestDto })
  async ask(
    @Body() { name, grants, reason }: IntroductionDto,
    @Req() { ip }: FastifyRequest,
  ): Promise<NewClientRequestDto> {
    const { request, token } = await this.requests.ask({ name, grants, reason: reason ?? null }, ip);
    return { ...clientRequestDto(request), token };
  }

  @Post(':id/key')
  @HttpCode(200)
  @Route("Collect an approved request's key, with its token as the bearer", {
    needs: 'nothing',
    strangersPerMinute: 600,
  })
  @ApiOkResponse({ type: ApprovedClientDto })
  @ApiAcceptedResponse({ type: ClientRequestDto, description: 'The operator has not decided yet.' })
  async collect(
    @Param('id') id: string,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ApprovedClientDto | ClientRequestDto> {
    const collected = await this.requests.collect(id, bearerOf(request));
    if ('key' in collected) return approvedClientDto(collected);
    reply.status(202);
    return clientRequestDto(collected.request);
  }

  @Get()
  @Route("List apps' requests, newest first", { needs: 'admin' })
  @ApiListing(ClientRequestDto)
  async list(@Query() query: ClientRequestsQuery): Promise<Listing<ClientRequestDto>> {
    const { items, next } = await this.requests.list(query);
    return { items: items.map(clientRequestDto), next };
  }

  @Get(':id')
  @Route("Read an app's request", { needs: 'admin' })
  @ApiOkResponse({ type: ClientRequestDto })
  async get(@Param('id') id: string): Promise<ClientRequestDto> {
    return clientRequestDto(await this.requests.get(id));
  }

  @Post(':id')
  @HttpCode(200)
  @Route("Approve or deny an app's request", { needs: 'admin' })
  @ApiOkResponse({ type: ClientRequestDto })
  async decide(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() body: ClientDecisionDto,
  ): Promise<ClientRequestDto> {
    if (body.decision === 'deny') return clientRequestDto(await this.requests.deny(caller, id));
    return clientRequestDto(await this.requests.approve(caller, id, rightsOf(body), body.name));
  }
}
