import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiOkResponse, getSchemaPath } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { Approvals } from '#services/approvals/approvals';
import { ServiceError } from '#services/errors';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { CurrentCaller, HangUp, Route } from '../http/route-rules.js';
import { MAX_WAIT_SECONDS, WaitQuery } from '../jobs/jobs.dto.js';
import { RequestId } from '../http/request-id.js';
import { ApprovalDto, ApprovalsQuery, DecisionDto } from './approvals.dto.js';
import { CallAnswerDto } from './call-answer.dto.js';

@Controller('v1/approvals')
export class ApprovalsController {
  constructor(private readonly approvals: Approvals) {}

  @Get()
  @Route('List approvals, newest first', { needs: 'droplets' })
  @ApiListing(ApprovalDto)
  list(@CurrentCaller() caller: Caller, @Query() query: ApprovalsQuery): Promise<Listing<ApprovalDto>> {
    return this.approvals.list(caller, query);
  }

  @Get(':id')
  @Route('Read an approval, or wait for its end', { needs: 'droplets' })
  @ApiOkResponse({ type: ApprovalDto })
  get(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Query() { wait }: WaitQuery,
    @HangUp() hangUp: AbortSignal,
  ): Promise<ApprovalDto> {
    return this.approvals.wait(caller, id, Math.min(wait, MAX_WAIT_SECONDS) * 1000, hangUp);
  }

  @Post(':id')
  @HttpCode(200)
  @Route('Approve a call and send it, or deny it', { needs: 'member' })
  @ApiOkResponse({
    description: "On approval the call's answer; on denial the approval.",
    schema: { oneOf: [{ $ref: getSchemaPath(CallAnswerDto) }, { $ref: getSchemaPath(ApprovalDto) }] },
  })
  decide(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() { decision, reason }: DecisionDto,
    @RequestId() requestId: string,
  ): Promise<CallAnswerDto | ApprovalDto> {
    if (decision === 'deny') return this.approvals.deny(caller, id, reason);
    if (reason) throw new ServiceError('invalid_input', 'reason goes only with the decision "deny".');
    return this.approvals.approve(caller, id, requestId);
  }
}
