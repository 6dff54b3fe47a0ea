import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { splitName } from '../catalog/names.js';
import { JobEntity } from '../database/entities/job.entities.js';
import { LoginEntity } from '../database/entities/login.entity.js';
import { WatchEntity } from '../database/entities/watch.entity.js';
import type { Job } from '../jobs/job.js';
import { Gate } from './gate.js';
import { type Caller, clientIdOf, demand, demandDroplet, demandLogin } from './policy.js';

/** Work that an app began goes on only while the app could begin it again. */
@Injectable()
export class Owners {
  constructor(
    private readonly database: DataSource,
    private readonly gate: Gate,
  ) {}

  async demandMayBuild({ id, kind, clientId, tool = '', login }: Job): Promise<void> {
    if (clientId === null) return;
    // The app may be newer than this process has heard of.
    await this.gate.refresh();
    const owner = this.gate.readmit(clientId);
    demand(owner, 'build');
    demandDroplet(owner, splitName(tool).droplet);
    if (login && kind === 'correction') return this.demandLoginOfTool(owner, login);
    // A login that was made of the build's own file is the app's anyway.
    const isGiven = login && !(await this.database.manager.existsBy(LoginEntity, { id: login, buildJobId: id }));
    if (isGiven) demandLogin(owner, login);
  }

  /** To change a tool that it has built, an app must still have the tool's login, unless its own build made that. */
  async demandLoginOfTool(owner: Caller, loginId: string): Promise<void> {
    const { manager } = this.database;
    const clientId = clientIdOf(owner);
    const login = await manager.findOne(LoginEntity, { select: { id: true, createdAt: true }, where: { id: loginId } });
    const select = { id: true, createdAt: true };
    const builds = clientId
      ? await manager.find(JobEntity, { select, where: { kind: 'build', clientId, loginId } })
      : [];
    if (!builds.some(({ createdAt }) => login && createdAt <= login.createdAt)) demandLogin(owner, loginId);
  }

  /** A watch's webhook has the watch's id. */
  async demandMayReceive(webhookId: string): Promise<void> {
    const watch = await this.database.manager.findOne(WatchEntity, {
      select: { id: true, clientId: true },
      where: { id: webhookId },
    });
    if (watch?.clientId) demand(this.gate.readmit(watch.clientId), 'watch');
  }
}
