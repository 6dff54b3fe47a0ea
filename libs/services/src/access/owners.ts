import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { ChangeFeed } from '../database/change-feed.js';
import { JobEntity } from '../database/entities/job.entities.js';
import { LoginEntity } from '../database/entities/login.entity.js';
import type { Job } from '../domain/job.js';
import { Gate } from './gate.js';
import { type Caller, callerIdOf, demand, demandLogin, demandReach, may, ownerOf } from '../domain/policy.js';

/** Work goes on only while the person or app that began it could begin it again. */
@Injectable()
export class Owners {
  constructor(
    private readonly database: DataSource,
    private readonly feed: ChangeFeed,
    private readonly gate: Gate,
  ) {}

  async demandMayBuild(job: Job): Promise<void> {
    const { id, kind, tool = '', login, change } = job;
    // Heals and tests are toolDrop's own work.
    if (callerIdOf(job) === null || kind === 'heal' || kind === 'test') return;
    await this.feed.catchUpOnRights();
    const owner = this.gate.readmit(job);
    demand(owner, 'build');
    demandReach(owner, tool);
    if (login && change) return this.demandLoginOfTool(owner, login);
    // A login that was made of the build's own file is its owner's anyway.
    const isGiven = login && !(await this.database.manager.existsBy(LoginEntity, { id: login, buildJobId: id }));
    if (isGiven) demandLogin(owner, login);
  }

  /** To change a tool that it has built, an app must still have the tool's login, unless its own build made that. */
  async demandLoginOfTool(owner: Caller, loginId: string): Promise<void> {
    if (may(owner, 'builder')) return;
    const { manager } = this.database;
    const { clientId } = ownerOf(owner);
    const login = await manager.findOne(LoginEntity, { select: { id: true, createdAt: true }, where: { id: loginId } });
    const select = { id: true, createdAt: true };
    const builds = clientId
      ? await manager.find(JobEntity, { select, where: { kind: 'build', clientId, loginId } })
      : [];
    if (!builds.some(({ createdAt }) => login && createdAt <= login.createdAt)) demandLogin(owner, loginId);
  }
}
