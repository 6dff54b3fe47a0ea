import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { checkBuildRequest } from '#engine/stages/check-request';
import { Engine } from '#engine/runtime/engine';
import { WriteTool } from '#engine/write/write-tool';
import { parseToolDefinition, parseToolFile, type Row } from '#recipes';
import { demandLogin, ownerOf, type Person } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { difference } from '../audit/difference.js';
import { withinLimit } from '../execution/time-limit.js';
import { Catalog } from '../catalog/catalog.js';
import { fullName } from '../domain/names.js';
import { SiteRepository } from '../catalog/site.repository.js';
import { toolIsPinned, ToolRepository } from '../catalog/tool.repository.js';
import { Config } from '../config/config.js';
import { ServiceError } from '../errors.js';
import { objectionToTest } from '../heals/tool-tests.js';
import { ToolStates } from '../heals/tool-states.js';
import { BuildQueue } from '../temporal/build-queue.js';
import type { Job } from '../domain/job.js';
import { JobRepository, type ToolJob } from '../job-records/job.repository.js';
import { JobsService } from '../jobs/jobs.service.js';
import { Sessions } from '../logins/sessions.js';
import { Ancestry } from './ancestry.js';
import { type NewField, requestWithField } from './field-request.js';
import { editBehind } from '../domain/version-history.js';
import { fieldsOf, withCorrectionsOf } from '../domain/version-shape.js';
import { isChain, type Version } from '../domain/version.js';
import { VersionsService } from './versions.service.js';

const SAMPLE_ROWS = 3;
const NOTHING_TO_PROVE = { proved: ['Only its words have changed.'], unproved: [], rejections: [], rows: [] };

/** A person's changes to a tool. Each is a job, which publishes another recipe only if that passes validation. */
@Injectable()
export class EditsService {
  constructor(
    private readonly config: Config,
    private readonly audit: Audit,
    private readonly engine: Engine,
    private readonly catalog: Catalog,
    private readonly versions: VersionsService,
    private readonly tools: ToolRepository,
    private readonly ancestry: Ancestry,
    private readonly states: ToolStates,
    private readonly sites: SiteRepository,
    private readonly sessions: Sessions,
    private readonly jobs: JobRepository,
    private readonly views: JobsService,
    private readonly queue: BuildQueue,
  ) {}

  /** Words change nothing that a call does, so this needs no site or worker, and its job has ended on return. */
  async reword(caller: Person, tool: string, wording: { summary?: string; title?: string }): Promise<Job> {
    const active = await this.versions.inUse(tool);
    const { summary = active.definition.summary, title = active.definition.title } = wording;
    const reworded = { ...active.definition, summary, title };
    const definition = isChain(reworded) ? reworded : parseToolDefinition(reworded);
    if (isDeepStrictEqual(definition, active.definition)) {
      throw new ServiceError('invalid_input', 'Give a summary or a title that differs from the one in use.');
    }
    const change = { reason: 'summary', note: `${caller.name} changed its wording.`, basedOn: active.id } as const;
    const { id } = await this.jobs.createFor(active, {
      kind: 'edit',
      change,
      request: { definition },
      owner: ownerOf(caller),
    });
    try {
      await this.jobs.enterStage(id, 'publish');
      if (isChain(definition)) {
        await this.tools.publishAtOnce({ ...change, tool, definition, jobId: id, loginId: null, mayReplace: true });
        await this.jobs.succeed(id, NOTHING_TO_PROVE);
      } else await this.jobs.publish(id, { tool: definition, report: NOTHING_TO_PROVE });
    } catch (error) {
      await this.jobs.remove(id);
      throw error;
    }
    await this.audit.record(caller, 'tool.edited', {
      tool,
      reason: 'summary',
      job: id,
      ...difference({ title: active.definition.title }, { title }),
    });
    await Promise.all([this.catalog.refresh(), this.states.refresh()]);
    return this.views.get(caller, id);
  }

  /** The tool keeps its login, unless it is given another or moves to another site. */
  async importFile(
    caller: Person,
    tool: string,
    file: unknown,
    { login, note }: { login?: string; note?: string },
  ): Promise<Job> {
    const active = await this.editable(tool);
    const { tool: given, ...parts } = parseToolFile(file);
    const definition = withCorrectionsOf(active.definition, given);
    if (fullName(parts) !== tool) {
      throw new ServiceError('invalid_input', `The file's droplet and name say ${fullName(parts)}, not ${tool}.`);
    }
    // Validation runs a read. Were a write passed off as one, it would be sent without an approval.
    if (definition.authority !== active.definition.authority) {
      throw new ServiceError('invalid_input', `authority must stay "${active.definition.authority}".`);
    }
    if (definition.authority === 'write') new WriteTool(definition, this.engine);
    else this.engine.load(definition);
    if (login !== undefined) {
      demandLogin(caller, login);
      await this.sessions.check(login, definition.site);
    }
    await this.sites.allow(definition.origins);

    const loginId = login ?? (definition.site === active.definition.site ? active.loginId : null);
    const change = {
      reason: 'import',
      note: note ?? `${caller.name} changed its recipe.`,
      basedOn: active.id,
    } as const;
    return this.start(caller, { ...active, loginId }, { kind: 'edit', change, request: { definition } });
  }

  /** Builds the tool again. It first calls it, since the site's data may have moved on from the build's sample. */
  async addField(caller: Person, tool: string, field: NewField, hangUp: AbortSignal): Promise<Job> {
    const active = await this.editable(tool);
    const { definition } = active;
    if (definition.authority !== 'read')
      throw new ServiceError('invalid_input', `${tool} is a write tool, and reads no fields.`);
    if (objectionToTest(active))
      throw new ServiceError('invalid_input', `${tool} has no example that a build could use.`);
    if (Object.hasOwn(fieldsOf(definition), field.name)) {
      throw new ServiceError('conflict', `${tool} has a field "${field.name}" already.`);
    }
    if (field.url !== undefined && (!URL.canParse(field.url) || new URL(field.url).origin !== definition.site)) {
      throw new ServiceError('invalid_input', `url must be an address on ${definition.site}.`);
    }
    const edit = editBehind(await this.tools.versionsOf(tool));
    if (edit && !field.force) {
      throw new ServiceError(
        'needs_confirmation',
        `The recipe of ${tool} was edited in version ${edit.number}, and a build with the new field would undo that. To keep the edit, export the tool, add the field to the file and import it.`,
      );
    }

    const names = [...Object.keys(fieldsOf(definition)), field.name];
    if (
      field.sample?.some(
        (row) => !Object.hasOwn(row, field.name) || Object.keys(row).some((name) => !names.includes(name)),
      )
    )
      throw new ServiceError(
        'invalid_input',
        `Each row of sample must have "${field.name}", and else only fields of ${tool}.`,
      );

    const rows = field.sample ?? (await this.firstRowsOf(active, hangUp));
    if (rows.length === 0)
      throw new ServiceError('conflict', `The example of ${tool} has no rows today. Build it again.`);
    const build = await this.ancestry.buildOf(active);
    const request = requestWithField(definition, build, rows, field);
    const undone = edit
      ? ` That undid the edit of version ${edit.number}.`
      : build
        ? ''
        : ' The recipe was built anew.';
    checkBuildRequest({ ...request, reader: undefined });
    const change = {
      reason: 'field',
      note: `${caller.name} added the field "${field.name}".${undone}`,
      basedOn: active.id,
    } as const;
    return this.start(caller, active, { kind: 'build', change, request });
  }

  private async firstRowsOf({ tool, definition }: Version, hangUp: AbortSignal): Promise<Row[]> {
    const { result } = await withinLimit(this.config.callLimitMs, hangUp, (signal) =>
      this.catalog.getTool(tool).call(definition.examples[0], { signal, limit: SAMPLE_ROWS }),
    );
    return [result].flat() as Row[];
  }

  /** Publishing checks the pin again. */
  private async editable(tool: string): Promise<Version> {
    const active = await this.versions.active(tool);
    if (this.states.find(tool)?.isPinned) throw toolIsPinned(tool);
    return active;
  }

  private async start(caller: Person, version: Version, order: ToolJob): Promise<Job> {
    const job = await this.jobs.createFor(version, { ...order, owner: ownerOf(caller) });
    await this.queue.start(job, () => this.jobs.remove(job.id));
    await this.audit.record(caller, 'tool.edited', { tool: version.tool, reason: order.change!.reason, job: job.id });
    return this.views.shownTo(caller, job);
  }
}
