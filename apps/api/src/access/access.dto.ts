import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { ArrayUnique, IsArray, IsBoolean, IsIn, IsOptional, IsString, Length, Matches } from 'class-validator';
import type { Client } from '#services/access/client.repository';
import { type Grant, GRANTS } from '#services/access/policy';

export class SettingsDto {
  @ApiPropertyOptional({ description: "While it is off, no app's key works." })
  @IsOptional()
  @IsBoolean()
  mcp?: boolean;
}

class ClientLoginsDto {
  @ApiPropertyOptional({ type: [String], description: 'The logins that it may name in a build or a call.' })
  @IsOptional()
  @ArrayUnique()
  @IsString({ each: true })
  @IsArray()
  logins?: string[];
}

export class RightsDto extends ClientLoginsDto {
  @ApiPropertyOptional({ enum: GRANTS, isArray: true })
  @IsOptional()
  @ArrayUnique()
  @IsIn(GRANTS, { each: true })
  @IsArray()
  grants?: Grant[];
}

export class NewClientDto extends ClientLoginsDto {
  @ApiProperty()
  @Matches(/^\P{Cc}*$/u, { message: 'name must not contain control characters' })
  @Length(1, 200)
  @IsString()
  name!: string;

  @ApiProperty({ enum: GRANTS, isArray: true })
  @ArrayUnique()
  @IsIn(GRANTS, { each: true })
  @IsArray()
  grants!: Grant[];
}

export class ClientDto {
  @ApiProperty() id!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ enum: GRANTS, isArray: true }) grants!: Grant[];
  @ApiProperty({ type: [String] }) logins!: string[];
  @ApiProperty() createdAt!: Date;
}

export class ApprovedClientDto extends ClientDto {
  @ApiProperty({ description: 'Shown this once.' }) key!: string;
}

export function clientDto({ id, name, grants, logins, createdAt }: Client): ClientDto {
  return { id, name, grants, logins, createdAt };
}
