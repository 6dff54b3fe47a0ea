import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsArray, IsBoolean, IsOptional, IsString } from 'class-validator';
import { IF_NONE } from '#recipes';
import { ANY_OBJECT } from '../http/listing.dto.js';

const NAMES = { type: 'object', additionalProperties: { type: 'string' } };

const CHAIN_STEPS: object = {
  type: 'array',
  description: 'The first tool is called once, and each later one for every row so far.',
  items: {
    type: 'object',
    required: ['tool'],
    properties: {
      tool: { type: 'string', description: "A read tool's full name." },
      input: {
        ...ANY_OBJECT,
        description:
          'Its inputs, such as {"id": "{{row.customer}}", "year": "{{input.year}}"}. Those of the first tool that are left out become inputs of the chain.',
      },
      patterns: { ...NAMES, description: 'By input: a pattern whose first group is the part of the value to pass.' },
      fields: { ...NAMES, description: "What it adds to a row: the name there, and the tool's field. By default all." },
      ifNone: {
        type: 'string',
        enum: [...IF_NONE],
        description: 'For a row that it has nothing for. By default keep.',
      },
    },
  },
};

export class ChainDto {
  @ApiPropertyOptional({ maxLength: 23, description: 'By default that of its first tool.' })
  @IsOptional()
  @IsString()
  droplet?: string;

  @ApiProperty({ maxLength: 32, description: 'It becomes the tool droplet_<droplet>_<name>.' })
  @IsString()
  name!: string;

  @ApiPropertyOptional()
  @IsOptional()
  @IsString()
  title?: string;

  @ApiPropertyOptional({ description: 'What it gives, for whoever chooses a tool.' })
  @IsOptional()
  @IsString()
  summary?: string;

  @ApiProperty(CHAIN_STEPS)
  @IsArray()
  chain!: unknown[];

  @ApiPropertyOptional({ description: 'Makes it the next version of the chain of that name. Not for apps.' })
  @IsOptional()
  @IsBoolean()
  replace?: boolean;
}
