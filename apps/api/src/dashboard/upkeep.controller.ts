import { Controller, Get, Param } from '@nestjs/common';
import { ApiOkResponse, ApiProperty } from '@nestjs/swagger';
import type { Caller } from '#services/domain/policy';
import { FailingTools } from '#services/runs/failing-tools';
import { Dependents } from '#services/tools/dependents';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { withNextStep } from '../http/next-step.js';
import { CurrentCaller, Route } from '../http/route-rules.js';
import { FailureDto } from '../jobs/jobs.dto.js';

class ToolFailureDto {
  @ApiProperty() tool!: string;
  @ApiProperty({ enum: ['call', 'test'] }) during!: 'call' | 'test';
  @ApiProperty() at!: Date;
  @ApiProperty() error!: FailureDto;
}

class DependentsDto {
  @ApiProperty({ type: [String], description: 'Full names.' }) tools!: string[];
  @ApiProperty({ type: [String] }) watches!: string[];
  @ApiProperty({ type: [String], description: 'That have called the tool, or were given the login.' }) apps!: string[];
  @ApiProperty({ description: 'How many calls wait for approval.' }) approvals!: number;
}

@Controller('v1')
export class UpkeepController {
  constructor(
    private readonly failing: FailingTools,
    private readonly dependents: Dependents,
  ) {}

  @Get('failures')
  @Route('List the tools whose last call or test failed', { needs: 'member' })
  @ApiListing(ToolFailureDto)
  async failures(@CurrentCaller() caller: Caller): Promise<Listing<ToolFailureDto>> {
    const failures = await this.failing.list(caller);
    return { items: failures.map((each) => ({ ...each, error: withNextStep(each.error, each.tool) })) };
  }

  @Get('tools/:name/dependents')
  @Route('Tell what deleting a tool would affect', { needs: 'builder', quotesNoRows: true })
  @ApiOkResponse({ type: DependentsDto })
  ofTool(@Param('name') name: string): Promise<DependentsDto> {
    return this.dependents.ofTool(name);
  }

  @Get('logins/:id/dependents')
  @Route('Tell what deleting a login would affect', { needs: 'member' })
  @ApiOkResponse({ type: DependentsDto })
  ofLogin(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<DependentsDto> {
    return this.dependents.ofLogin(caller, id);
  }
}
