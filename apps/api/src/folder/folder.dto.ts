import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import type { Exported } from '#services/folder/folder.service';
import { type Plan, stepsOf, type ToolStep } from '#services/folder/plan';
import { type Action, ACTIONS } from '#services/folder/standing';
import { objectionToTrial } from '#services/folder/trials';
import { ANY_OBJECT } from '../http/listing.dto.js';

const TEXT = { type: 'string' } as const;
const TRIALS = ['needed', 'possible'] as const;

function listOf(...names: string[]): object {
  return {
    type: 'array',
    items: { type: 'object', required: names, properties: Object.fromEntries(names.map((name) => [name, TEXT])) },
  };
}

export class ExportedDto implements Exported {
  @ApiProperty({ ...ANY_OBJECT, description: 'The JSON of each file, by its path in the folder.' })
  files!: Record<string, object>;

  @ApiProperty({ type: [String], description: 'The paths of what has been deleted here.' })
  removed!: string[];

  @ApiProperty(listOf('path', 'reason'))
  leftOut!: Exported['leftOut'];
}

class PlanStepDto {
  @ApiProperty()
  path!: string;

  @ApiProperty({ enum: ACTIONS, description: '`ahead` has changed here alone, and `extra` is not in the folder.' })
  action!: Action;

  @ApiPropertyOptional({ description: "A tool's full name." })
  tool?: string;

  @ApiPropertyOptional({ description: 'Why it cannot be applied.' })
  problem?: string;

  @ApiPropertyOptional()
  note?: string;

  @ApiPropertyOptional({ enum: TRIALS, description: 'Of a tool that can be tried on its site.' })
  trial?: (typeof TRIALS)[number];

  @ApiPropertyOptional({ ...ANY_OBJECT, description: 'Where the two differ: the file as an export would write it.' })
  here?: object;

  @ApiPropertyOptional({ ...ANY_OBJECT, description: "Where the two differ: the folder's file." })
  file?: object;

  @ApiPropertyOptional({ description: "A new watch's signing secret. It is shown this once." })
  secret?: string;
}

export class PlanDto {
  @ApiProperty(listOf('name', 'home', 'address'))
  sites!: Plan['bindings']['sites'];

  @ApiProperty(listOf('name', 'id'))
  logins!: Plan['bindings']['logins'];

  @ApiProperty({ type: [PlanStepDto] })
  steps!: PlanStepDto[];
}

export class TrialsDto {
  @ApiProperty({ type: 'object', additionalProperties: TEXT, description: "By a tool's full name: its job's id." })
  trials!: Record<string, string>;
}

export function planDto(plan: Plan, secrets?: Map<string, string>): PlanDto {
  const steps = stepsOf(plan).map((step): PlanStepDto => {
    const { path, action, problem, file, here, isOverwritten } = step;
    const { untried, ...ofTool } = 'tool' in step ? aboutTool(step) : {};
    const notes = [isOverwritten && 'It overwrites what has changed here.', step.note, untried];
    const differs = action !== 'same' && file && here && { here: here.file, file };
    const note = notes.filter(Boolean).join(' ') || undefined;
    return { path, action, ...ofTool, problem, note, ...differs, secret: secrets?.get(path) };
  });
  return { ...plan.bindings, steps };
}

function aboutTool(step: ToolStep): Pick<PlanStepDto, 'tool' | 'trial'> & { untried?: string } {
  const { tool, version, file, problem } = step;
  if (!version || !file || problem) return { tool };
  const objection = objectionToTrial(step);
  if (objection) return { tool, untried: `Not tried: ${objection}` };
  return { tool, trial: version.isNew ? 'needed' : 'possible' };
}
