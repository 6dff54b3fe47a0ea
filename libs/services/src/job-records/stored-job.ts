import type { BuildReport } from '#engine/spec/types';
import type { Row } from '#recipes';
import type { Cipher } from '../vault/cipher.js';
import type { JobEntity } from '../database/entities/job.entities.js';
import type { Failure } from '../errors.js';
import { type JobQuestions, openQuestions } from './stored-questions.js';
import { usageOf } from '../domain/usage.js';
import { SealedColumn, UNREADABLE } from '../vault/sealed-columns.js';
import type { Change } from '../domain/version.js';
import type { Job, LogLine } from '../domain/job.js';

/** What a job says can quote pages and rows, so it is stored encrypted. */
export class JobColumns {
  readonly change: SealedColumn<'jobs', Change>;
  readonly log: SealedColumn<'jobs', LogLine[]>;
  readonly uncheckedRows: SealedColumn<'jobs', Row[]>;
  readonly report: SealedColumn<'jobs', BuildReport>;
  readonly error: SealedColumn<'jobs', Failure>;

  constructor(private readonly cipher: Cipher) {
    this.change = new SealedColumn(cipher, 'jobs', 'change');
    this.log = new SealedColumn(cipher, 'jobs', 'log');
    this.uncheckedRows = new SealedColumn(cipher, 'jobs', 'unchecked_rows');
    this.report = new SealedColumn(cipher, 'jobs', 'report');
    this.error = new SealedColumn(cipher, 'jobs', 'error');
  }

  /** One row under a lost key must not make the whole list unreadable. */
  async open(row: JobEntity): Promise<Job> {
    const { id, kind, status, stage, userId, clientId, isPrivate, createdAt } = row;
    const [{ open, asked: questions }, change, log = [], uncheckedRows, report, error] = await Promise.all([
      openQuestions(this.cipher, row).catch((): JobQuestions => ({ asked: [] })),
      this.change.openOr(id, row.change, undefined),
      this.log.openOr(id, row.log, undefined),
      row.endedAt ? undefined : this.uncheckedRows.openOr(id, row.uncheckedRows, undefined),
      this.report.openOr(id, row.report, undefined),
      status === 'failed' ? this.error.openOr(id, row.error, UNREADABLE) : undefined,
    ]);
    return {
      id,
      kind,
      status,
      stage,
      userId,
      clientId,
      isPrivate,
      tool: row.tool ?? undefined,
      login: row.loginId ?? undefined,
      mayReplace: row.mayReplace,
      resumes: row.resumes ?? undefined,
      question: status === 'waiting' ? open : undefined,
      questions,
      usage: usageOf(questions),
      change,
      version: row.version ?? undefined,
      progress: row.progress ?? undefined,
      log,
      uncheckedRows,
      report,
      error,
      createdAt,
      endedAt: row.endedAt ?? undefined,
    };
  }
}
