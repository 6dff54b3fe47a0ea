import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { StandingApprovals } from '#services/approvals/standing-approvals';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { StandingApprovalDto, StandingApprovalsQuery, StandingOrderDto } from './approvals.dto.js';

@Controller('v1/standing-approvals')
export class StandingApprovalsController {
  constructor(private readonly standing: StandingApprovals) {}

  @Post()
  @Route("Approve a write tool's calls in advance", { needs: 'admin' })
  @ApiCreatedResponse({ type: StandingApprovalDto })
  give(
    @CurrentCaller() caller: Caller,
    @Body() { expiresAt, ...order }: StandingOrderDto,
  ): Promise<StandingApprovalDto> {
    return this.standing.give(caller, {
      ...order,
      expiresAt: expiresAt === undefined ? undefined : new Date(expiresAt),
    });
  }

  @Get()
  @Route('List standing approvals, newest first', { needs: 'member' })
  @ApiListing(StandingApprovalDto)
  async list(
    @CurrentCaller() caller: Caller,
    @Query() { tool }: StandingApprovalsQuery,
  ): Promise<Listing<StandingApprovalDto>> {
    return { items: await this.standing.list(caller, tool) };
  }

  @Get(':id')
  @Route('Read a standing approval', { needs: 'admin' })
  @ApiOkResponse({ type: StandingApprovalDto })
  get(@Param('id') id: string): Promise<StandingApprovalDto> {
    return this.standing.get(id);
  }

  @Delete(':id')
  @HttpCode(204)
  @Route('Revoke a standing approval', { needs: 'admin' })
  @ApiNoContentResponse()
  revoke(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.standing.revoke(caller, id);
  }
}
