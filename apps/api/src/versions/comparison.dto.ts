import { ApiExtraModels, ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import type { Json, Step, StepChange } from '#recipes';
import { oneOf } from '../http/listing.dto.js';
import { recipePart } from '../http/recipe-schemas.js';

class PlacedStepDto {
  @ApiProperty({ description: "The step's place in the later recipe; if removed, in the earlier one." }) index!: number;
}

class AddedStepDto extends PlacedStepDto {
  @ApiProperty({ enum: ['added'] }) kind!: 'added';
  @ApiProperty(recipePart('Step')) after!: Step;
}

class RemovedStepDto extends PlacedStepDto {
  @ApiProperty({ enum: ['removed'] }) kind!: 'removed';
  @ApiProperty(recipePart('Step')) before!: Step;
}

class ChangedStepDto extends PlacedStepDto {
  @ApiProperty({ enum: ['changed'] }) kind!: 'changed';
  @ApiProperty(recipePart('Step')) before!: Step;
  @ApiProperty(recipePart('Step')) after!: Step;
  @ApiProperty({ type: [String], description: 'What differs within a changed step.' }) properties!: string[];
}

const STEP_CHANGES = [AddedStepDto, RemovedStepDto, ChangedStepDto];

class PropertyChangeDto {
  @ApiProperty({ example: 'summary' }) property!: string;
  @ApiPropertyOptional(recipePart('Json')) before?: Json;
  @ApiPropertyOptional(recipePart('Json')) after?: Json;
}

@ApiExtraModels(...STEP_CHANGES)
export class ComparisonDto {
  @ApiProperty() from!: number;
  @ApiProperty() to!: number;
  @ApiProperty({ type: 'array', items: oneOf(...STEP_CHANGES) }) steps!: StepChange[];
  @ApiProperty({ type: 'array', items: oneOf(...STEP_CHANGES) }) fallbackSteps!: StepChange[];
  @ApiProperty({ type: [PropertyChangeDto], description: 'All else that differs.' }) properties!: PropertyChangeDto[];
}
