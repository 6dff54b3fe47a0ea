import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import {
  ArrayNotEmpty,
  IsArray,
  IsBoolean,
  IsIn,
  IsInt,
  IsNumber,
  IsObject,
  IsOptional,
  IsString,
  Max,
  Min,
} from 'class-validator';
import {
  type Chain,
  type ChainStep,
  type JsonObject,
  type Recipe,
  STRATEGIES,
  type Strategy,
  type ToolDefinition,
} from '#recipes';
import { MAX_CACHE_SECONDS } from '#services/execution/read-cache';
import { type Caller, isAnothers } from '#services/domain/policy';
import type { Catalog } from '#services/catalog/catalog';
import { type DropletTool, needsApproval } from '#services/domain/droplet';
import { exportedDefinition } from '#services/catalog/exported';
import { standingOfChain } from '#services/chains/standing';
import { type Health, HEALTHS } from '#services/domain/health';
import type { ToolStates } from '#services/heals/tool-states';
import { ANY_OBJECT } from '../http/listing.dto.js';
import { recipePart } from '../http/recipe-schemas.js';

export const MAX_AGE = 'Accept a cached answer up to this many seconds old. 0 always asks the site.';

export class RunToolDto {
  @ApiPropertyOptional({ ...ANY_OBJECT, description: "Must fit the tool's `inputSchema`." })
  @IsObject()
  input: object = {};

  @ApiPropertyOptional({ type: 'integer', minimum: 1, description: 'Stops after this many rows.' })
  @IsOptional()
  @Min(1)
  @IsInt()
  limit?: number;

  @ApiPropertyOptional({ type: [String], description: 'Returns only these fields.' })
  @IsOptional()
  @IsString({ each: true })
  @ArrayNotEmpty()
  @IsArray()
  fields?: string[];

  @ApiPropertyOptional({ description: "Another login for the tool's site." })
  @IsOptional()
  @IsString()
  login?: string;

  @ApiPropertyOptional({ minimum: 0, description: "Seconds from the call's start after which it waits for no heal." })
  @IsOptional()
  @Min(0)
  @IsNumber({}, { message: 'wait must be a number of seconds' })
  wait?: number;

  @ApiPropertyOptional({ minimum: 0, maximum: MAX_CACHE_SECONDS, description: MAX_AGE })
  @IsOptional()
  @Max(MAX_CACHE_SECONDS)
  @Min(0)
  @IsNumber({}, { message: 'maxAge must be a number of seconds' })
  maxAge?: number;
}

export class ToolsQuery {
  @ApiPropertyOptional({ enum: ['true', 'false'], description: 'For the operator: also those that are switched off.' })
  @IsOptional()
  @IsIn(['true', 'false'])
  all?: string;
}

export class ToolSwitchDto {
  @ApiProperty()
  @IsBoolean()
  enabled!: boolean;
}

export class ImportQuery {
  @ApiPropertyOptional({ enum: ['true', 'false'], description: 'Makes the file the next version of an existing tool.' })
  @IsOptional()
  @IsIn(['true', 'false'])
  replace?: string;

  @ApiPropertyOptional({ description: 'The login that its calls use.' })
  @IsOptional()
  @IsString()
  login?: string;
}

export class ToolFileDto {
  @ApiProperty({ enum: [1] }) format!: 1;
  @ApiProperty() droplet!: string;
  @ApiProperty() name!: string;
  @ApiProperty({ oneOf: [recipePart('ToolDefinition'), recipePart('Chain')] }) tool!: ToolDefinition | Chain;
}

export class ToolDto {
  @ApiProperty({ example: 'droplet_shop_list_orders' }) name!: string;
  @ApiProperty() droplet!: string;
  @ApiProperty() title!: string;
  @ApiProperty() summary!: string;
  @ApiProperty({ enum: ['read', 'write'] }) authority!: 'read' | 'write';
  @ApiProperty() isDestructive!: boolean;
  @ApiProperty({ description: 'Whether a call waits for the operator.' }) needsApproval!: boolean;
  @ApiProperty() version!: number;
  @ApiProperty({ enum: HEALTHS }) health!: Health;
  @ApiProperty() isPinned!: boolean;
  @ApiProperty({ description: "Its own switch. It can be called while this and its droplet's are on." })
  enabled!: boolean;
  @ApiProperty() isDropletEnabled!: boolean;
  @ApiPropertyOptional({ enum: [...STRATEGIES, 'chain'] }) strategy?: Strategy | 'chain';
  @ApiProperty(ANY_OBJECT) inputSchema!: JsonObject;
  @ApiPropertyOptional(ANY_OBJECT) outputSchema?: JsonObject;
}

export class ToolDetailDto extends ToolDto {
  @ApiPropertyOptional() site?: string;
  @ApiPropertyOptional({ description: 'The login that a call uses unless it names another.' }) login?: string;
  @ApiPropertyOptional({ description: 'How long its answers are reused; 0 for not at all.' }) cacheSeconds?: number;
  @ApiPropertyOptional({ type: [String] }) origins?: string[];
  @ApiPropertyOptional({ ...recipePart('Recipe'), description: 'See /v1/schemas/recipe.' }) recipe?: Recipe;
  @ApiPropertyOptional(recipePart('Recipe')) fallback?: Recipe;
  @ApiPropertyOptional({ type: 'array', items: recipePart('ChainStep'), description: "A chain's steps." })
  chain?: ChainStep[];
}

export function toolDto(caller: Caller, tool: DropletTool, states: ToolStates, catalog: Catalog): ToolDto {
  const { name, droplet, title, summary, authority, version, inputSchema, outputSchema } = tool;
  const strategy: ToolDto['strategy'] = tool.chain ? 'chain' : tool.definition?.recipe.strategy;
  const ofChain = tool.chain && { health: standingOfChain(caller, tool, catalog, states).health };
  const consent = { isDestructive: tool.isDestructive, needsApproval: needsApproval(tool) };
  const standing = { version, ...states.summaryOf(name), ...ofChain, ...catalog.switchesOf(caller, tool), strategy };
  return { name, droplet, title, summary, authority, ...consent, ...standing, inputSchema, outputSchema };
}

export function toolDetailDto(caller: Caller, tool: DropletTool, states: ToolStates, catalog: Catalog): ToolDetailDto {
  const { site, origins, recipe, fallback } =
    (isAnothers(caller, tool) ? exportedDefinition(tool) : tool.definition) ?? {};
  const cacheSeconds = states.find(tool.name)?.cacheSeconds;
  return {
    ...toolDto(caller, tool, states, catalog),
    site,
    login: tool.login,
    cacheSeconds,
    origins,
    recipe,
    fallback,
    chain: tool.chain?.chain,
  };
}
