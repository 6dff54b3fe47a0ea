import { Injectable } from '@nestjs/common';
import { ApiProperty, IntersectionType, OmitType } from '@nestjs/swagger';
import { IsIn, IsString } from 'class-validator';
import { BatchesService } from '#services/batches/batches.service';
import { remedyOf } from '#services/remedies';
import { BatchesController } from '../../batches/batches.controller.js';
import { BatchDto, ResultsQuery } from '../../batches/batches.dto.js';
import { ChainsController } from '../../chains/chains.controller.js';
import { ChainDto } from '../../chains/chains.dto.js';
import { JobsController } from '../../jobs/jobs.controller.js';
import { nextCall } from '../next-step.js';
import { Pages } from '../pages.js';
import { structured } from '../results.js';
import { type BuiltIn, builtIn, OBJECT, OBJECTS, TEXT } from './built-in.js';
import { JobTools } from './job-tools.js';

const RETURNS_JOB = { id: TEXT, status: TEXT, progress: OBJECT, next: TEXT };

class RunBatchDto extends BatchDto {
  @ApiProperty({ description: "A read tool's full name." })
  @IsString()
  name!: string;
}

class BatchIdDto {
  @ApiProperty({ description: "The id of the batch's job." })
  @IsString()
  id!: string;
}

class BatchResultsDto extends IntersectionType(BatchIdDto, ResultsQuery) {}

class SteerBatchDto extends BatchIdDto {
  @ApiProperty({ enum: ['cancel', 'retry'] })
  @IsIn(['cancel', 'retry'])
  action!: 'cancel' | 'retry';
}

class CreateChainDto extends OmitType(ChainDto, ['replace']) {}

/** Many calls in one: batches and chains. */
@Injectable()
export class BatchTools {
  readonly tools: BuiltIn[] = [
    builtIn({
      name: 'run_batch',
      title: 'Call a tool for many inputs',
      description:
        'Calls one read tool for each of up to 10,000 `inputs`, within the limits of its site. Use it in place of ' +
        'many calls. Returns a job at once: follow it with get_job, and then call get_batch_results.',
      needs: 'droplets',
      effect: 'starts',
      body: RunBatchDto,
      returns: RETURNS_JOB,
      run: async ({ name, ...batch }, { app }) => this.jobTools.jobResult(await this.routes.start(app, name, batch)),
    }),
    builtIn({
      name: 'get_batch_results',
      title: "Read a batch's results",
      description:
        'Gives each input of a batch with its `result` or `error`, in the order given. While the answer has a ' +
        '`next`, pass that as `cursor` for more. While `pending` is above 0, the batch has results still to come.',
      needs: 'droplets',
      effect: 'reads',
      body: BatchResultsDto,
      returns: { items: OBJECTS, next: TEXT, pending: { type: 'integer' } },
      run: async ({ id, ...query }, { app }) => {
        // Half of a page is left for the inputs.
        const { items, next, pending, tool } = await this.batches.results(app, id, {
          ...query,
          size: this.pages.size / 2,
        });
        const shown = items.map((item) =>
          'error' in item ? { ...item, error: { ...item.error, next: nextCall(remedyOf(item.error, tool)) } } : item,
        );
        return this.pages.fit(app, { pending, next, items: shown }, { pending, next });
      },
    }),
    builtIn({
      name: 'steer_batch',
      title: 'Cancel or retry a batch',
      description:
        'With "cancel", stops a batch and keeps its results so far. With "retry", runs again those inputs of an ' +
        'ended batch that failed or were never run. Returns its job.',
      needs: 'droplets',
      effect: 'starts',
      body: SteerBatchDto,
      returns: RETURNS_JOB,
      run: async ({ id, action }, { app }) =>
        this.jobTools.jobResult(await (action === 'retry' ? this.routes.retry(app, id) : this.jobs.cancel(app, id))),
    }),
    builtIn({
      name: 'create_chain',
      title: 'Join read tools into one',
      description:
        'Makes a new, reusable tool of read tools, also of different sites: each row of one gives the input of ' +
        'the next, and its rows have the fields of all. For example, `chain` [{"tool": "droplet_shop_orders"}, ' +
        '{"tool": "droplet_crm_customer", "input": {"id": "{{row.customer}}"}}]. Returns the tool, ready to call.',
      needs: 'build',
      effect: 'starts',
      body: CreateChainDto,
      returns: { name: TEXT, inputSchema: OBJECT, outputSchema: OBJECT },
      run: async (body, { app }) => {
        const { name, summary, inputSchema, outputSchema } = await this.chains.save(app, body);
        return structured({ name, summary, inputSchema, outputSchema });
      },
    }),
  ];

  constructor(
    private readonly batches: BatchesService,
    private readonly routes: BatchesController,
    private readonly chains: ChainsController,
    private readonly jobs: JobsController,
    private readonly jobTools: JobTools,
    private readonly pages: Pages,
  ) {}
}
