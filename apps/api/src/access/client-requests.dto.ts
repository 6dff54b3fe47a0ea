import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsIn, IsOptional } from 'class-validator';
import { CLIENT_REQUEST_STATUSES, type ClientRequest, type ClientRequestStatus } from '#services/domain/client-request';
import { type Grant, GRANTS } from '#services/domain/policy';
import { type Decision, DECISIONS } from '../http/decision.js';
import { PageQuery } from '../http/listing.dto.js';
import { IsGrants, IsPlainLine, RightsDto } from './access.dto.js';

export class IntroductionDto {
  @ApiProperty()
  @IsPlainLine(200)
  name!: string;

  @ApiPropertyOptional({ enum: GRANTS, isArray: true, default: ['droplets'], description: 'What it would like.' })
  @IsGrants()
  grants: Grant[] = ['droplets'];

  @ApiPropertyOptional({ description: 'Why, for the operator to read.' })
  @IsOptional()
  @IsPlainLine(500)
  reason?: string;
}

export class ClientDecisionDto extends RightsDto {
  @ApiProperty({ enum: DECISIONS, description: 'Without `grants`, an approval gives only `droplets`.' })
  @IsIn(DECISIONS)
  decision!: Decision;

  @ApiPropertyOptional({ description: 'In place of the name that the app gave.' })
  @IsOptional()
  @IsPlainLine(200)
  name?: string;
}

export class ClientRequestsQuery extends PageQuery {
  @ApiPropertyOptional({ enum: CLIENT_REQUEST_STATUSES })
  @IsOptional()
  @IsIn(CLIENT_REQUEST_STATUSES)
  status?: ClientRequestStatus;
}

export class ClientRequestDto {
  @ApiProperty() id!: string;
  @ApiProperty({ enum: CLIENT_REQUEST_STATUSES }) status!: ClientRequestStatus;
  @ApiProperty({ description: "The app's own word, like `reason`." }) name!: string;
  @ApiPropertyOptional() reason?: string;
  @ApiProperty({ enum: GRANTS, isArray: true, description: 'What it asked for.' }) grants!: Grant[];
  @ApiProperty({ description: 'The IP address that it came from.' }) address!: string;
  @ApiPropertyOptional({ description: 'The app that approving it made.' }) client?: string;
  @ApiProperty() createdAt!: Date;
  @ApiProperty() expiresAt!: Date;
}

export class NewClientRequestDto extends ClientRequestDto {
  @ApiProperty({ description: 'Collects the key. Shown this once.' }) token!: string;
}

export function clientRequestDto(request: ClientRequest): ClientRequestDto {
  const { id, status, name, reason, grants, address, clientId, createdAt, expiresAt } = request;
  return {
    id,
    status,
    name,
    reason: reason ?? undefined,
    grants,
    address,
    client: clientId ?? undefined,
    createdAt,
    expiresAt,
  };
}
