import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { Type } from 'class-transformer';
import { IsDefined, IsIn, IsNumber, IsObject, IsOptional, IsString, Matches, Min, ValidateIf } from 'class-validator';
import type { Json, ProposedReader, Row } from '#recipes';
import { replacementNote } from '#services/catalog/tool.repository';
import {
  type Job,
  JOB_KINDS,
  JOB_STAGES,
  JOB_STATUSES,
  type JobKind,
  type JobStage,
  type JobStatus,
} from '#services/domain/job';
import { remedyOfJob } from '#services/remedies';
import { ANY_JSON, ANY_OBJECT, PageQuery } from '../http/listing.dto.js';
import { nextRequest } from '../http/next-step.js';
import { recipePart } from '../http/recipe-schemas.js';
import { NEXT, RemedyDto } from '../http/remedy.dto.js';
import { AskedQuestionDto, QuestionDto, UsageDto } from './questions.dto.js';
import { OUTLINE, READER } from './reader.dto.js';
import { RejectionDto, ReportDto } from './report.dto.js';

export const MAX_WAIT_SECONDS = 300;

export class AnswerDto {
  @ApiProperty({ description: "The question's id." })
  @IsString()
  question!: string;

  @ApiPropertyOptional({
    ...ANY_JSON,
    description: "Must fit the question's `schema`. Needed unless there is a `reader`.",
  })
  @ValidateIf(({ reader }: AnswerDto) => reader === undefined)
  @IsDefined()
  answer?: unknown;

  @ApiPropertyOptional(READER)
  @IsOptional()
  @IsObject()
  reader?: ProposedReader;
}

export class JobsQuery extends PageQuery {
  @ApiPropertyOptional({ enum: JOB_STATUSES })
  @IsOptional()
  @IsIn(JOB_STATUSES)
  status?: JobStatus;

  @ApiPropertyOptional({ enum: JOB_KINDS })
  @IsOptional()
  @IsIn(JOB_KINDS)
  kind?: JobKind;

  @ApiPropertyOptional({ description: "A tool's full name." })
  @IsOptional()
  @Matches(/^[\w-]{1,64}$/, { message: "tool must be a tool's full name" })
  tool?: string;
}

export class WaitQuery {
  @ApiPropertyOptional({
    description: `Seconds to wait while the job runs; more than ${MAX_WAIT_SECONDS} count as that.`,
  })
  @Type(() => Number)
  @Min(0)
  @IsNumber({}, { message: 'wait must be a number of seconds' })
  wait: number = 0;
}

export class FailureDto {
  @ApiProperty() code!: string;
  @ApiProperty() detail!: string;
  @ApiPropertyOptional(NEXT) next?: string;
  @ApiPropertyOptional() remedy?: RemedyDto;
}

class MissingValueDto {
  @ApiProperty({ description: "The row's place in the sample, from 0." }) row!: number;
  @ApiProperty() field!: string;
  @ApiProperty(recipePart('Json')) value!: Json;
  @ApiPropertyOptional({ ...recipePart('Json'), description: 'What the site shows in its place.' }) nearest?: Json;
}

class JobFailureDto extends FailureDto {
  @ApiPropertyOptional({ type: [MissingValueDto], description: 'Values of the sample that the site does not show.' })
  missing?: MissingValueDto[];

  @ApiPropertyOptional({ description: 'With `login_required`: where the site asks to sign in.' }) signInUrl?: string;

  @ApiProperty(NEXT) declare next: string;
  @ApiProperty() declare remedy: RemedyDto;

  @ApiPropertyOptional({ type: [RejectionDto], description: 'Why each candidate was turned down.' })
  rejections?: RejectionDto[];

  @ApiPropertyOptional(OUTLINE) outline?: string;

  @ApiPropertyOptional({ description: 'The heal that a failed test started.' }) job?: string;
}

class LogLineDto {
  @ApiProperty({ format: 'date-time' }) at!: string;
  @ApiProperty({ enum: JOB_STAGES }) stage!: JobStage;
  @ApiProperty() text!: string;
}

class WorkflowDto {
  @ApiProperty() id!: string;
  @ApiPropertyOptional({ description: "Its page in Temporal's UI." }) url?: string;
}

class ProgressDto {
  @ApiProperty({ description: 'Of inputs, like the others.' }) total!: number;
  @ApiProperty() succeeded!: number;
  @ApiProperty() failed!: number;
}

export class JobDto {
  @ApiProperty() id!: string;
  @ApiProperty({ enum: JOB_KINDS }) kind!: JobKind;
  @ApiProperty({ enum: JOB_STATUSES }) status!: JobStatus;
  @ApiProperty({ enum: JOB_STAGES, description: 'Where it is, or where it ended.' }) stage!: JobStage;
  @ApiPropertyOptional({ description: "The tool's full name." }) tool?: string;
  @ApiPropertyOptional({ description: 'The login that it uses.' }) login?: string;
  @ApiPropertyOptional({ description: 'While it is `waiting`.' }) question?: QuestionDto;
  @ApiProperty({ type: [AskedQuestionDto], description: 'Its closed questions so far, with their answers.' })
  questions!: AskedQuestionDto[];
  @ApiProperty({ description: 'The tokens and time that its questions took.' }) usage!: UsageDto;
  @ApiPropertyOptional({ description: 'The version that it published.' }) version?: number;
  @ApiPropertyOptional({ description: 'The version that a build under a taken name replaces.' }) replaces?: number;
  @ApiPropertyOptional({ description: 'The build that it goes on from.' }) resumes?: string;
  @ApiPropertyOptional({ description: 'Why a tool that exists is being changed.' }) note?: string;
  @ApiPropertyOptional({ description: 'Only admins see it.' }) workflow?: WorkflowDto;
  @ApiProperty({ description: "Its owner's id." }) user!: string;
  @ApiProperty({ description: 'It runs with a personal login, so others see only its outline.' }) isPrivate!: boolean;
  @ApiPropertyOptional({ description: 'The app that started it.' }) client?: string;
  @ApiPropertyOptional({ description: 'How far a batch is.' }) progress?: ProgressDto;
  @ApiProperty({ type: [LogLineDto], description: 'A line for each thing that it did.' }) log!: LogLineDto[];
  @ApiPropertyOptional({
    type: 'array',
    items: ANY_OBJECT,
    description:
      'Until a build ends: up to ten rows that it has found for the example. They are not checked yet, and may be ' +
      'wrong or incomplete. A list of jobs leaves them out.',
  })
  uncheckedRows?: Row[];
  @ApiPropertyOptional({
    description: 'What was proved and what was not. Of a correction, `changes` has the rows before and after.',
  })
  report?: ReportDto;
  @ApiPropertyOptional({ description: 'Why it failed.' }) error?: JobFailureDto;
  @ApiProperty() createdAt!: Date;
  @ApiPropertyOptional() endedAt?: Date;
}

export function jobDto({ userId, clientId, change, mayReplace, ...job }: Job): JobDto {
  const note = mayReplace && job.replaces ? replacementNote(job.replaces) : change?.note;
  const remedy = job.error && remedyOfJob(job.error, job, job.kind === 'build' && !change);
  const offer = job.error?.outline ? ' If the outline shows the rows, give it a "reader" for them.' : '';
  const error = job.error && remedy && { ...job.error, next: nextRequest(remedy) + offer, remedy };
  return { ...job, note, error, user: userId, client: clientId ?? undefined };
}
