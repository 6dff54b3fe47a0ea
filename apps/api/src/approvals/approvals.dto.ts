import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsIn, IsInt, IsOptional, IsRFC3339, IsString, IsUUID, Matches, Min } from 'class-validator';
import { APPROVAL_STATUSES, type ApprovalStatus } from '#services/domain/approval-status';
import { IsPlainLine } from '../access/access.dto.js';
import { UserNameDto } from '../access/users.dto.js';
import { DECISIONS, type Decision } from '../http/decision.js';
import { ANY_OBJECT, PageQuery } from '../http/listing.dto.js';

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

export class ApprovalDto {
  @ApiProperty() id!: string;
  @ApiProperty({ enum: APPROVAL_STATUSES }) status!: ApprovalStatus;
  @ApiProperty({ description: 'What the status means for whoever waits.' }) advice!: string;
  @ApiProperty() tool!: string;
  @ApiProperty() version!: number;
  @ApiProperty() isDestructive!: boolean;
  @ApiProperty({ description: 'Who called, or whose app did.' }) user!: UserNameDto;
  @ApiPropertyOptional({ ...ANY_OBJECT, description: 'The app that called: `{id, name, isRevoked?}`.' })
  client?: object;
  @ApiProperty({ enum: ['rest', 'mcp'] }) via!: string;
  @ApiPropertyOptional({ description: 'The login that it is sent as.' }) login?: string;
  @ApiPropertyOptional(ANY_OBJECT) input?: unknown;
  @ApiPropertyOptional({
    ...ANY_OBJECT,
    description:
      'What will be sent, without secrets. `steps` are the earlier requests of a form. An edit has `changes`, each `{field, before, after}`.',
  })
  preview?: object;
  @ApiPropertyOptional({ oneOf: [{}], description: "As in a call's answer." }) result?: unknown;
  @ApiPropertyOptional(ANY_OBJECT) meta?: object;
  @ApiPropertyOptional({ ...ANY_OBJECT, description: 'Has `code` and `detail`.' }) error?: object;
  @ApiPropertyOptional({
    ...ANY_OBJECT,
    description: 'Of a pending one: why approving it now would send nothing. As `error`.',
  })
  obstacle?: object;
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
  @ApiProperty({ enum: ['active', 'outdated', 'expired'] }) status!: string;
  @ApiProperty() tool!: string;
  @ApiProperty() version!: number;
  @ApiPropertyOptional() client?: string;
  @ApiPropertyOptional() login?: string;
  @ApiProperty() createdAt!: Date;
  @ApiPropertyOptional() expiresAt?: Date;
}
