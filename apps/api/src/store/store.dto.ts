import { ApiProperty, ApiPropertyOptional, PartialType, PickType } from '@nestjs/swagger';
import { IsBoolean, IsIn, IsObject, IsOptional, IsString, MaxLength } from 'class-validator';
import type { Json } from '#recipes';
import { ACTS_AS, APPROVERS, type DropletRules } from '#services/domain/policy';
import { MODULE_STATUSES, type ModuleStatus } from '#services/modules/hosted-module';
import { CallMetaDto } from '../approvals/call-answer.dto.js';
import { ANY_OBJECT } from '../http/listing.dto.js';
import { recipePart } from '../http/recipe-schemas.js';
import { ToolFileDto } from '../tools/tools.dto.js';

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
  @ApiProperty({ enum: ['tool', 'action'] }) kind!: 'tool' | 'action';
  @ApiProperty() name!: string;
  @ApiProperty() reason!: string;
}

class DropletFaultDto {
  @ApiProperty() at!: Date;
  @ApiProperty() detail!: string;
}

class StorageUseDto {
  @ApiProperty() keys!: number;
  @ApiProperty() bytes!: number;
}

class PermissionsDto {
  @ApiPropertyOptional({ type: [String], description: 'Files and folders.' }) read?: string[];
  @ApiPropertyOptional({ type: [String], description: 'Files and folders.' }) write?: string[];
  @ApiPropertyOptional({ description: 'It starts programs.' }) programs?: boolean;
}

export class DropletDto {
  @ApiProperty() id!: string;
  @ApiProperty() title!: string;
  @ApiProperty() summary!: string;
  @ApiProperty({ enum: ['compiled', 'module'] }) kind!: 'compiled' | 'module';
  @ApiProperty() isInstalled!: boolean;
  @ApiProperty({ description: 'For the caller.' }) enabled!: boolean;
  @ApiPropertyOptional({ enum: ACTS_AS }) actsAs?: (typeof ACTS_AS)[number];
  @ApiPropertyOptional({ enum: APPROVERS }) approver?: (typeof APPROVERS)[number];
  @ApiProperty({ type: [String], description: 'Full names.' }) tools!: string[];
  @ApiProperty({ type: [String], description: 'Titles.' }) actions!: string[];
  @ApiPropertyOptional({ type: [String], description: "For the operator: the logins as which a site's tools act." })
  logins?: string[];
  @ApiPropertyOptional({ enum: MODULE_STATUSES, description: 'This and the rest are of a module.' })
  status?: ModuleStatus;
  @ApiPropertyOptional({ description: 'Why it offers nothing.' }) problem?: string;
  @ApiPropertyOptional({ type: [LeftOutDto], description: 'This and the rest are for the operator.' })
  leftOut?: LeftOutDto[];

  @ApiPropertyOptional({ description: 'Why its process last ended.' }) lastFault?: DropletFaultDto;
  @ApiPropertyOptional({ description: 'The end of what it has printed.' }) output?: string;
  @ApiPropertyOptional({ description: 'Not in lists.' }) storage?: StorageUseDto;
  @ApiPropertyOptional({ description: 'What its manifest asks for.' }) permissions?: PermissionsDto;
  @ApiPropertyOptional({ type: [String], description: 'Those that the operator has not agreed to, in words.' })
  asksTo?: string[];
  @ApiPropertyOptional() version?: number;
  @ApiPropertyOptional() minAPI?: string;
  @ApiPropertyOptional() folder?: string;
}

class NamedToolDto extends PickType(ToolFileDto, ['name', 'tool']) {}

export class DropletFileDto {
  @ApiProperty({ enum: [1] }) format!: 1;
  @ApiProperty() droplet!: string;
  @ApiProperty({ type: [NamedToolDto], description: 'Its tools and chains.' }) tools!: NamedToolDto[];
}

class ActionMetaDto extends PickType(CallMetaDto, ['isText']) {}

export class ActionAnswerDto {
  @ApiProperty({ ...recipePart('Json'), description: 'What the action returned: text, any JSON, or null.' })
  result!: Json;
  @ApiProperty() meta!: ActionMetaDto;
}
