import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, type Repository } from 'typeorm';
import type { Picture } from '#engine/picture/types';
import type { BuildReport, Draft, Rejection } from '#engine/spec/types';
import type { JsonObject, Row, ToolDefinition } from '#recipes';
import { Cipher } from '../vault/cipher.js';
import { CaptureEntity } from '../database/entities/job.entities.js';
import { placeOf } from '../vault/sealed-columns.js';
import type { BuildTerms } from './build-plan.js';

export interface Validated {
  tool: ToolDefinition;
  report: BuildReport;
}

export interface Screenshot {
  takenAt: string;
  /** In base 64. */
  jpeg: string;
}

/** The page of a job's open question, or else of its result. */
export interface JobPicture extends Picture {
  /** The question's id. */
  question?: string;
  /** What the job's version gave when the picture was taken. */
  result?: { input: JsonObject; rows: Row[]; hasMore: boolean };
}

/** What each stage of a job leaves for the next. */
interface Artifacts {
  /** Its shape, like the capture's, depends on the job's kind. */
  request: object;
  capture: object;
  /** Until the build succeeds, for one that goes on from it. */
  terms: BuildTerms;
  draft: Draft;
  /** The rejections of every validation so far. */
  evidence: Rejection[];
  validated: Validated;
  /** The latest, for whoever follows the job. */
  screenshot: Screenshot;
  picture: JobPicture;
}

export type FirstArtifacts = Pick<Artifacts, 'request'> & Partial<Artifacts>;

/** Keeps a job's working data encrypted, and out of Temporal's history. */
@Injectable()
export class CaptureRepository {
  private readonly captures: Repository<CaptureEntity>;

  constructor(
    database: DataSource,
    private readonly cipher: Cipher,
  ) {
    this.captures = database.getRepository(CaptureEntity);
  }

  async begin(jobId: string, given: FirstArtifacts, transaction: EntityManager): Promise<void> {
    const row: Partial<CaptureEntity> = { jobId };
    for (const kind of Object.keys(given) as (keyof Artifacts)[]) {
      if (given[kind]) row[kind] = await this.cipher.seal(given[kind], placeOf('captures', kind, jobId));
    }
    await transaction.insert(CaptureEntity, row);
  }

  /** They may hold a file's login, of which no copy may outlast the vault's. */
  async dropTerms(jobId: string, transaction: EntityManager): Promise<void> {
    await transaction.update(CaptureEntity, { jobId }, { terms: null });
  }

  async save<Kind extends keyof Artifacts>(jobId: string, kind: Kind, value: Artifacts[Kind]): Promise<void> {
    await this.captures.update({ jobId }, { [kind]: await this.cipher.seal(value, placeOf('captures', kind, jobId)) });
  }

  async find<Kind extends keyof Artifacts>(jobId: string, kind: Kind): Promise<Artifacts[Kind] | undefined> {
    const row = await this.captures.findOne({ where: { jobId }, select: { jobId: true, [kind]: true } });
    const envelope = row?.[kind];
    return envelope ? this.cipher.open(envelope, placeOf('captures', kind, jobId)) : undefined;
  }

  async get<Kind extends keyof Artifacts>(jobId: string, kind: Kind): Promise<Artifacts[Kind]> {
    const value = await this.find(jobId, kind);
    if (value === undefined) throw new Error(`${placeOf('captures', kind, jobId)} is missing.`);
    return value;
  }

  async requestOf<Request extends object>(jobId: string): Promise<Request> {
    return (await this.get(jobId, 'request')) as Request;
  }
}
