import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsIn, IsInt, IsOptional, IsRFC3339, IsString, IsUUID, Matches, Min } from 'class-validator';
import type { Json, JsonObject } from '#recipes';
import { APPROVAL_STATUSES, type ApprovalStatus } from '#services/domain/approval-status';
import { IsPlainLine } from '../access/access.dto.js';
import { UserNameDto } from '../access/users.dto.js';
import { DECISIONS, type Decision } from '../http/decision.js';
import { ANY_OBJECT, PageQuery } from '../http/listing.dto.js';
import { recipePart } from '../http/recipe-schemas.js';
import { FailureDto } from '../jobs/jobs.dto.js';
import { CallMetaDto } from './call-answer.dto.js';
import { PreviewDto } from './preview.dto.js';

const LISTED_STATUSES = [...APPROVAL_STATUSES, 'decided'];

const IsToolName = (): PropertyDecorator => Matches(/^[\w-]{1,64}$/, { message: "tool must be a tool's full name" });

export class DecisionDto {
  @ApiProperty({ enum: DECISIONS })
  @IsIn(DECISIONS)
  decision!: Decision;

  @ApiPropertyOptional({ description: 'Why it is denied, for the caller to read.' })
  @IsOptional()
  @IsPlainLine(500)
  reason?: string;
}

export class ApprovalsQuery extends PageQuery {
  @ApiPropertyOptional({ enum: LISTED_STATUSES, description: '`decided` is any but `pending`.' })
  @IsOptional()
  @IsIn(LISTED_STATUSES)
  status?: ApprovalStatus | 'decided';

  @ApiPropertyOptional()
  @IsOptional()
  @IsToolName()
  tool?: string;

  @ApiPropertyOptional({ description: "An app's id. An app always sees only its own." })
  @IsOptional()
  @IsUUID()
  client?: string;
}

class CallingAppDto {
  @ApiProperty() id!: string;
  @ApiPropertyOptional() name?: string;
  @ApiPropertyOptional() isRevoked?: boolean;
}

export class ApprovalDto {
  @ApiProperty() id!: string;
  @ApiProperty({ enum: APPROVAL_STATUSES }) status!: ApprovalStatus;
  @ApiProperty({ description: 'What the status means for whoever waits.' }) advice!: string;
  @ApiProperty() tool!: string;
  @ApiProperty() version!: number;
  @ApiProperty() isDestructive!: boolean;
  @ApiProperty({ description: 'Who called, or whose app did.' }) user!: UserNameDto;
  @ApiPropertyOptional({ description: 'The app that called, if one did.' }) client?: CallingAppDto;
  @ApiProperty({ enum: ['rest', 'mcp'] }) via!: 'rest' | 'mcp';
  @ApiPropertyOptional({ description: 'The login that it is sent as.' }) login?: string;
  @ApiPropertyOptional(ANY_OBJECT) input?: JsonObject;
  @ApiPropertyOptional({
    description:
      'What will be sent, without secrets. `steps` are the earlier requests of a form. An edit has `changes`, each `{field, before, after}`.',
  })
  preview?: PreviewDto;
  @ApiPropertyOptional({ ...recipePart('Json'), description: "As in a call's answer." }) result?: Json;
  @ApiPropertyOptional() meta?: CallMetaDto;
  @ApiPropertyOptional({ description: 'Has `code` and `detail`.' }) error?: FailureDto;
  @ApiPropertyOptional({ description: 'Of a pending one: why approving it now would send nothing. As `error`.' })
  obstacle?: FailureDto;
  @ApiPropertyOptional({ description: 'Of a pending one: whether the person who asks may decide it.' })
  mayDecide?: boolean;
  @ApiPropertyOptional() decidedBy?: UserNameDto;
  @ApiPropertyOptional({ description: 'Of a denied one: the words of whoever denied it.' }) reason?: string;
  @ApiPropertyOptional({ description: 'The standing approval that let it through.' }) standingApproval?: string;
  @ApiProperty() createdAt!: Date;
  @ApiProperty() expiresAt!: Date;
  @ApiPropertyOptional() decidedAt?: Date;
  @ApiPropertyOptional() endedAt?: Date;
}

export class HeldCallDto {
  @ApiProperty() approval!: ApprovalDto;
}

export class StandingApprovalsQuery {
  @ApiPropertyOptional()
  @IsOptional()
  @IsToolName()
  tool?: string;
}

export class StandingOrderDto {
  @ApiProperty()
  @IsToolName()
  tool!: string;

  @ApiPropertyOptional({ description: 'The version that you looked at. Refused if the tool has another by now.' })
  @IsOptional()
  @Min(1)
  @IsInt()
  version?: number;

  @ApiPropertyOptional({ description: "Only this app's calls. By default, those of whoever may call the tool." })
  @IsOptional()
  @IsString()
  client?: string;

  @ApiPropertyOptional({ description: "The login that it covers. By default, the tool's own." })
  @IsOptional()
  @IsString()
  login?: string;

  @ApiPropertyOptional({ format: 'date-time' })
  @IsOptional()
  @IsRFC3339()
  expiresAt?: string;
}

export class StandingApprovalDto {
  @ApiProperty() id!: string;
  @ApiProperty({ enum: ['active', 'outdated', 'expired'] }) status!: 'active' | 'outdated' | 'expired';
  @ApiProperty() tool!: string;
  @ApiProperty() version!: number;
  @ApiPropertyOptional() client?: string;
  @ApiPropertyOptional() login?: string;
  @ApiProperty() createdAt!: Date;
  @ApiPropertyOptional() expiresAt?: Date;
}
