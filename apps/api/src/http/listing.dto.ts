import { applyDecorators, type Type as Class } from '@nestjs/common';
import { ApiExtraModels, ApiOkResponse, ApiPropertyOptional, getSchemaPath } from '@nestjs/swagger';
import { Type } from 'class-transformer';
import { IsInt, IsOptional, Matches, Max, Min } from 'class-validator';

export class PageQuery {
  @ApiPropertyOptional({ type: 'integer', minimum: 1, maximum: 500, default: 50 })
  @Type(() => Number)
  @Max(500)
  @Min(1)
  @IsInt()
  limit: number = 50;

  @ApiPropertyOptional({ description: 'The `next` of the page before.' })
  @IsOptional()
  @Matches(/^\d{1,18}$/, { message: 'cursor must be the "next" of an earlier page' })
  cursor?: string;
}

/** The classes must also be named in `ApiExtraModels`. */
export function oneOf(...kinds: Class[]): { oneOf: { $ref: string }[] } {
  return { oneOf: kinds.map((kind) => ({ $ref: getSchemaPath(kind) })) };
}

export function ApiListing(item: Class, ...otherKinds: Class[]): MethodDecorator {
  const items = otherKinds.length > 0 ? oneOf(item, ...otherKinds) : { $ref: getSchemaPath(item) };
  const properties = { items: { type: 'array', items }, next: { type: 'string' } };
  return applyDecorators(
    ApiExtraModels(item, ...otherKinds),
    ApiOkResponse({ schema: { type: 'object', required: ['items'], properties } }),
  );
}

/** For a property that holds any JSON object. */
export const ANY_OBJECT = { type: 'object', additionalProperties: true } as const;

export const ANY_JSON = {
  oneOf: [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }, { type: 'array', items: {} }, ANY_OBJECT],
};
