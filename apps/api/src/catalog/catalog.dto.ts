import { ApiProperty } from '@nestjs/swagger';
import { IsBoolean } from 'class-validator';
import { type Caller, may, permissionToCall } from '#services/access/policy';
import type { ListedDroplet } from '#services/catalog/catalog';

export class SwitchDropletDto {
  @ApiProperty()
  @IsBoolean()
  enabled!: boolean;
}

export class DropletDto {
  @ApiProperty() id!: string;
  @ApiProperty() title!: string;
  @ApiProperty() summary!: string;
  @ApiProperty() enabled!: boolean;
  @ApiProperty({ type: [String], description: 'Full names.' }) tools!: string[];
}

export class SiteDto {
  @ApiProperty() id!: string;
  @ApiProperty() origin!: string;
  @ApiProperty({ description: 'The operator named it, so it may be on a private network.' }) isAllowed!: boolean;
  @ApiProperty() createdAt!: Date;
}

export function dropletDto({ id, title, summary, enabled, tools }: ListedDroplet, caller: Caller): DropletDto {
  const visible = tools.filter((tool) => may(caller, permissionToCall(tool)));
  return { id, title, summary, enabled, tools: visible.map(({ name }) => name) };
}
