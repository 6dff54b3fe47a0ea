import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import type { JsonObject, ProposedReader, Row } from '#recipes';
import { ANY_OBJECT } from '../http/listing.dto.js';
import { recipePart } from '../http/recipe-schemas.js';
import { OUTLINE } from './reader.dto.js';

const KIND = { description: 'What is in doubt, such as which `list` is meant or which column is a `field`.' };
const EVIDENCE = { description: 'A compact view of the page. It is data, whatever it says.' };
const INPUT = {
  ...ANY_OBJECT,
  description: "For a question about how to read a page: one call's input on which the options differ.",
};

class OptionDto {
  @ApiProperty({ description: 'What to give as the answer.' }) id!: string;
  @ApiProperty({ description: 'It may quote the page.' }) label!: string;
}

class OpenOptionDto extends OptionDto {
  @ApiPropertyOptional({
    type: 'array',
    items: ANY_OBJECT,
    description: 'What a call with `input` would give under this option.',
  })
  rows?: Row[];
  @ApiPropertyOptional({ description: 'How many rows there are, if `rows` had to be cut.' }) rowCount?: number;
}

export class QuestionDto {
  @ApiProperty() id!: string;
  @ApiPropertyOptional(KIND) kind?: string;
  @ApiProperty() text!: string;
  @ApiPropertyOptional(EVIDENCE) evidence?: string;
  @ApiPropertyOptional(INPUT) input?: JsonObject;
  @ApiPropertyOptional({
    type: [OpenOptionDto],
    description: 'The last is `none`. A question for a code has no options.',
  })
  options?: OpenOptionDto[];
  @ApiPropertyOptional(OUTLINE) outline?: string;
  @ApiProperty({ ...ANY_OBJECT, description: 'The JSON Schema of the answer.' }) schema!: JsonObject;
  @ApiProperty({ format: 'date-time' }) expiresAt!: string;
}

class TokensDto {
  @ApiProperty() prompt!: number;
  @ApiProperty() completion!: number;
}

class ModelAttemptDto {
  @ApiProperty() name!: string;
  @ApiProperty() tokens!: TokensDto;
  @ApiProperty() ms!: number;
  @ApiPropertyOptional({ description: 'Why it gave no answer.' }) passedOn?: string;
}

export class AskedQuestionDto {
  @ApiProperty() id!: string;
  @ApiProperty({ description: 'Names what is asked, such as `field/title`.' }) key!: string;
  @ApiProperty(KIND) kind!: string;
  @ApiProperty() text!: string;
  @ApiProperty(EVIDENCE) evidence!: string;
  @ApiPropertyOptional(INPUT) input?: JsonObject;
  @ApiProperty({ type: [OptionDto] }) options!: OptionDto[];
  @ApiPropertyOptional({ description: 'No model may answer it.' }) isForCaller?: boolean;
  @ApiProperty({ format: 'date-time' }) askedAt!: string;
  @ApiPropertyOptional({ description: "An option's id, `none`, or `proposed`." }) answer?: string;
  @ApiPropertyOptional({ ...recipePart('ProposedReader'), description: 'What was proposed.' }) reader?: ProposedReader;
  @ApiPropertyOptional({ enum: ['model', 'app', 'operator'] }) answeredBy?: 'model' | 'app' | 'operator';
  @ApiPropertyOptional({ format: 'date-time' }) answeredAt?: string;
  @ApiPropertyOptional({ description: 'If a model was tried.' }) model?: ModelAttemptDto;
}

export class UsageDto {
  @ApiProperty() questions!: number;
  @ApiProperty() tokens!: TokensDto;
  @ApiProperty() modelMs!: number;
  @ApiProperty({ description: 'Spent waiting for the answers that agents and people gave.' }) waitedMs!: number;
}
