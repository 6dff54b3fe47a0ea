import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import {
  ArrayMaxSize,
  ArrayUnique,
  IsArray,
  IsBoolean,
  IsIn,
  IsOptional,
  IsString,
  Length,
  Matches,
} from 'class-validator';
import type { Client } from '#services/access/client.repository';
import { type Grant, GRANTS } from '#services/access/policy';

export class SettingsDto {
  @ApiPropertyOptional({ description: "While it is off, no app's key works." })
  @IsOptional()
  @IsBoolean()
  mcp?: boolean;
}

export class GrantsDto {
  @ApiProperty({ enum: GRANTS, isArray: true })
  @ArrayUnique()
  @IsIn(GRANTS, { each: true })
  @IsArray()
  grants!: Grant[];
}

export class NewClientDto extends GrantsDto {
  @ApiProperty()
  @Matches(/^\P{Cc}*$/u, { message: 'name must not contain control characters' })
  @Length(1, 200)
  @IsString()
  name!: string;

  @IsOptional()
  @ArrayMaxSize(0, { message: 'logins is not supported yet: tools run signed out' })
  logins?: unknown;
}

export class ClientDto {
  @ApiProperty() id!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ enum: GRANTS, isArray: true }) grants!: Grant[];
  @ApiProperty() createdAt!: Date;
}

export class ApprovedClientDto extends ClientDto {
  @ApiProperty({ description: 'Shown this once.' }) key!: string;
}

export function clientDto({ id, name, grants, createdAt }: Client): ClientDto {
  return { id, name, grants, createdAt };
}
