import { ApiProperty, ApiPropertyOptional, PartialType } from '@nestjs/swagger';
import { IsBoolean, IsIn, IsObject, IsOptional, IsString, MaxLength } from 'class-validator';
import type { Json } from '#recipes';
import { ACTS_AS, APPROVERS, type DropletRules } from '#services/domain/policy';
import { MODULE_STATUSES } from '#services/modules/hosted-module';
import { ANY_OBJECT } from '../http/listing.dto.js';

export class SearchDto {
  @ApiPropertyOptional({ description: 'A few words, such as "clock" or "orders". Without any, all are listed.' })
  @IsOptional()
  @MaxLength(1000)
  @IsString()
  query?: string;
}

export class SwitchDropletDto {
  @ApiProperty({ description: 'True for on, false for off.' })
  @IsBoolean()
  enabled!: boolean;
}

export class ChangeDropletDto extends PartialType(SwitchDropletDto, { skipNullProperties: false }) {
  @ApiPropertyOptional({
    enum: ACTS_AS,
    description: "With `caller`, a call uses its caller's personal login. For an admin.",
  })
  @IsOptional()
  @IsIn(ACTS_AS)
  actsAs?: DropletRules['actsAs'];

  @ApiPropertyOptional({ enum: APPROVERS, description: 'With `other`, nobody decides their own call. For an admin.' })
  @IsOptional()
  @IsIn(APPROVERS)
  approver?: DropletRules['approver'];

  @ApiPropertyOptional({
    ...ANY_OBJECT,
    description: "The operator agrees to a module's `permissions` by sending them back.",
  })
  @IsOptional()
  @IsObject()
  permissions?: object;
}

export class RunActionDto {
  @ApiProperty({ description: "The action's title, exactly as it is listed." })
  @MaxLength(200)
  @IsString()
  title!: string;
}

export class InstallDto {
  @ApiPropertyOptional({ description: "The absolute path of a module's folder on the API's machine. It is copied." })
  @IsOptional()
  @MaxLength(4000)
  @IsString()
  folder?: string;

  @ApiPropertyOptional({ ...ANY_OBJECT, description: 'An exported droplet or tool.' })
  @IsOptional()
  @IsObject()
  file?: object;

  @ApiPropertyOptional({ description: 'Updates a droplet that has the same id.' })
  @IsOptional()
  @IsBoolean()
  replace?: boolean;

  @ApiPropertyOptional({ description: "The login that the file's tools use." })
  @IsOptional()
  @IsString()
  login?: string;
}

class LeftOutDto {
  @ApiProperty({ enum: ['tool', 'action'] }) kind!: string;
  @ApiProperty() name!: string;
  @ApiProperty() reason!: string;
}

export class DropletDto {
  @ApiProperty() id!: string;
  @ApiProperty() title!: string;
  @ApiProperty() summary!: string;
  @ApiProperty({ enum: ['compiled', 'module'] }) kind!: string;
  @ApiProperty() isInstalled!: boolean;
  @ApiProperty({ description: 'For the caller.' }) enabled!: boolean;
  @ApiPropertyOptional({ enum: ACTS_AS }) actsAs?: string;
  @ApiPropertyOptional({ enum: APPROVERS }) approver?: string;
  @ApiProperty({ type: [String], description: 'Full names.' }) tools!: string[];
  @ApiProperty({ type: [String], description: 'Titles.' }) actions!: string[];
  @ApiPropertyOptional({ type: [String], description: "For the operator: the logins as which a site's tools act." })
  logins?: string[];
  @ApiPropertyOptional({ enum: MODULE_STATUSES, description: 'This and the rest are of a module.' }) status?: string;
  @ApiPropertyOptional({ description: 'Why it offers nothing.' }) problem?: string;
  @ApiPropertyOptional({ type: [LeftOutDto], description: 'This and the rest are for the operator.' })
  leftOut?: LeftOutDto[];

  @ApiPropertyOptional({ ...ANY_OBJECT, description: '`{at, detail}`: why its process last ended.' })
  lastFault?: object;
  @ApiPropertyOptional({ description: 'The end of what it has printed.' }) output?: string;
  @ApiPropertyOptional({ ...ANY_OBJECT, description: '`{keys, bytes}`. Not in lists.' }) storage?: object;
  @ApiPropertyOptional({ ...ANY_OBJECT, description: '`{read?, write?, programs?}`, as its manifest asks.' })
  permissions?: object;
  @ApiPropertyOptional({ type: [String], description: 'Those that the operator has not agreed to, in words.' })
  asksTo?: string[];
  @ApiPropertyOptional() version?: number;
  @ApiPropertyOptional() minAPI?: string;
  @ApiPropertyOptional() folder?: string;
}

export class DropletFileDto {
  @ApiProperty({ enum: [1] }) format!: number;
  @ApiProperty() droplet!: string;
  @ApiProperty({ type: 'array', items: ANY_OBJECT, description: 'Each is `{name, tool}`.' }) tools!: object[];
}

export class ActionAnswerDto {
  @ApiProperty({ description: 'What the action returned: text, any JSON, or null.', oneOf: [{}] }) result!: Json;
  @ApiProperty(ANY_OBJECT) meta!: object;
}
