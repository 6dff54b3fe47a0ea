import { Injectable } from '@nestjs/common';
import type { BuildContext, Verdict } from '#engine/spec/types';
import { quote } from '#engine/probe/calls';
import { testTool, validateDefinition } from '#engine/heal/examine';
import { rehearse } from '#engine/heal/rehearse';
import { type ToolDefinition, ToolError } from '#recipes';
import { ToolRepository, versionIsGone } from '#services/catalog/tool.repository';
import { BuildRejected, JobError } from '#services/errors';
import type { EditRequest } from '#services/folder/trials';
import { GoodResults } from '#services/heals/good-results';
import { Heals } from '#services/heals/heals';
import { isRead } from '#services/domain/health';
import { objectionToTest } from '#services/heals/tool-tests';
import { CaptureRepository } from '#services/job-records/capture.repository';
import { JobRepository } from '#services/job-records/job.repository';
import { StageRunner } from '../builds/stage-runner.js';

const ROWS_REPORTED = 5;

/** The jobs that try a recipe as it is: a test of the version in use, and the validation of an operator's edit. */
@Injectable()
export class Examiner {
  constructor(
    private readonly stages: StageRunner,
    private readonly jobs: JobRepository,
    private readonly captures: CaptureRepository,
    private readonly tools: ToolRepository,
    private readonly results: GoodResults,
    private readonly heals: Heals,
  ) {}

  /** Ends the job. A recipe that fails starts a heal. */
  async test(jobId: string): Promise<void> {
    const { tool: name = '', login, status } = (await this.jobs.find(jobId)) ?? {};
    if (status === 'succeeded') return;
    const report = await this.stages.run(jobId, 'test', async (context, secrets) => {
      const version = await this.tools.findActive(name);
      if (!version || objectionToTest(version) || version.loginId !== (login ?? null)) throw versionIsGone(name);
      const { definition, number } = version;
      context.report(`Calling version ${number} with its examples`);
      const outcome = await testTool(definition, context);
      if (!outcome.passed) {
        const { code, input } = outcome;
        const reason = secrets.hide(outcome.reason);
        const detail = `For ${quote(input)}, version ${number} fails: ${reason}`;
        if (code !== 'recipe_failed') throw new ToolError(code, detail);
        const heal = await this.heals.startFor({ tool: name, version: number, reason, failure: { input, reason } });
        throw heal.status === 'running' ? new JobError(code, detail, heal.job) : new ToolError(code, detail);
      }

      const { results } = outcome;
      await this.results.add({ name, definition, login }, results);
      if (results.length > 0) await this.heals.recover(name, number, 'test');
      return secrets.hideInReport({
        proved: results.map(
          ({ input }) =>
            `For ${quote(input)}, version ${number} returns rows${definition.checks ? ' that pass its checks' : ', and has no checks for them'}.`,
        ),
        unproved: results.length > 0 ? [] : ['None of its examples has rows today.'],
        rejections: [],
        rows: results[0]?.rows.slice(0, ROWS_REPORTED) ?? [],
      });
    });
    await this.jobs.succeed(jobId, report);
  }

  /** Ends the job of a trial, so that nothing is published. */
  async validateEdit(jobId: string): Promise<void> {
    if ((await this.jobs.find(jobId))?.status === 'succeeded') return;
    const reportOfTrial = await this.stages.run(jobId, 'validate', async (context, secrets) => {
      const { definition, trial } = await this.captures.requestOf<EditRequest>(jobId);
      const verdict = await (trial
        ? rehearse(definition, context, trial === 'in_use')
        : verdictOn(definition, context));
      if (!verdict.passed) throw new BuildRejected(verdict.explanation, verdict.rejections);
      const validated = secrets.clear(verdict);
      await this.captures.save(jobId, 'validated', validated);
      return trial && validated.report;
    });
    if (reportOfTrial) await this.jobs.succeed(jobId, reportOfTrial);
  }
}

async function verdictOn(tool: ToolDefinition, context: BuildContext): Promise<Verdict> {
  if (isRead(tool)) return validateDefinition(tool, context);
  const unproved = ['It was not tried, since that would change the site. Each call shows its request for approval.'];
  return { passed: true, tool, report: { proved: ['The recipe is well-formed.'], unproved, rejections: [], rows: [] } };
}
