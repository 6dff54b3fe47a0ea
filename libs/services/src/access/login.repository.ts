import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, IsNull, Not, type Repository } from 'typeorm';
import type { Session } from '#engine/net/types';
import { Cipher } from '../vault/cipher.js';
import { isUuid } from '../database/columns.js';
import { LoginEntity } from '../database/entities/login.entity.js';
import type { Credentials, Login, LoginContents, LoginHolder, LoginProblem, OpenedLogin } from '../domain/login.js';
import { placeOf, SealedColumn, UNREADABLE } from '../vault/sealed-columns.js';

/** Names a login as it was read. A change by it does nothing if the login has been changed since. */
type Seen = Pick<OpenedLogin, 'id' | 'revision'>;

@Injectable()
export class LoginRepository {
  private readonly logins: Repository<LoginEntity>;
  private readonly problems: SealedColumn<'logins', LoginProblem>;
  private readonly credentials: SealedColumn<'logins', Credentials>;

  constructor(
    database: DataSource,
    private readonly cipher: Cipher,
  ) {
    this.logins = database.getRepository(LoginEntity);
    this.problems = new SealedColumn(cipher, 'logins', 'problem');
    this.credentials = new SealedColumn(cipher, 'logins', 'credentials');
  }

  async all(): Promise<Login[]> {
    const rows = await this.logins.find({ order: { createdAt: 'ASC' } });
    return Promise.all(rows.map((row) => this.shown(row)));
  }

  /** Newest first. It needs no key of the vault. */
  async holders(): Promise<LoginHolder[]> {
    const rows = await this.logins.find({
      select: { id: true, url: true, userId: true },
      order: { createdAt: 'DESC' },
    });
    return rows.map(({ id, url, userId }) => ({ id, site: new URL(url).origin, userId }));
  }

  async ids(): Promise<Set<string>> {
    return new Set((await this.logins.find({ select: { id: true } })).map(({ id }) => id));
  }

  async find(id: string): Promise<Login | undefined> {
    const row = await this.rowOf(id);
    return row ? this.shown(row) : undefined;
  }

  async open(id: string): Promise<OpenedLogin | undefined> {
    const row = await this.rowOf(id);
    if (!row) return undefined;
    const open = async <T>(column: 'credentials' | 'session'): Promise<T | undefined> =>
      row[column] ? this.cipher.open<T>(row[column], placeOf('logins', column, id)) : undefined;
    const [credentials, session] = await Promise.all([open<Credentials>('credentials'), open<Session>('session')]);
    return { ...(await this.shown(row)), revision: row.revision, credentials, session };
  }

  /** With a `userId` it is that person's personal login. */
  async add(
    contents: LoginContents & Pick<Login, 'userId'>,
    build?: { jobId: string; transaction: EntityManager },
  ): Promise<string> {
    const id = randomUUID();
    const row = { id, ...(await this.sealed(id, contents)), userId: contents.userId, buildJobId: build?.jobId };
    await (build?.transaction ?? this.logins.manager).insert(LoginEntity, row);
    return id;
  }

  /** Whether the login was made by this job, and goes if the job fails. */
  isOfBuild(id: string, buildJobId: string): Promise<boolean> {
    return this.logins.existsBy({ id, buildJobId });
  }

  isOfAnyBuild(id: string): Promise<boolean> {
    return this.logins.existsBy({ id, buildJobId: Not(IsNull()) });
  }

  /** Also lets a stopped login be tried again. */
  async replace(id: string, contents: LoginContents): Promise<void> {
    const row = await this.sealed(id, contents);
    await this.logins.update({ id }, { ...row, problem: null, revision: () => 'revision + 1' });
  }

  /** To where its address redirects. */
  async move({ id, revision, site, provider }: OpenedLogin, url: string, session: Session | undefined): Promise<void> {
    const envelope = session ? await this.cipher.seal(session, placeOf('logins', 'session', id)) : null;
    await this.logins.update(
      { id, revision },
      { url, provider: provider === site ? new URL(url).origin : provider, session: envelope, revision: revision + 1 },
    );
  }

  async rename(id: string, name: string): Promise<void> {
    await this.logins.update({ id }, { name });
  }

  async unpause(id: string): Promise<void> {
    await this.logins.update({ id }, { isPaused: false });
  }

  async saveSession({ id, revision }: Seen, session: Session, provider?: string): Promise<void> {
    const envelope = await this.cipher.seal(session, placeOf('logins', 'session', id));
    await this.logins.update(
      { id, revision },
      { session: envelope, provider, revision: revision + 1, status: 'working', problem: null, signedInAt: new Date() },
    );
  }

  /** The same session, with what the site has renewed in it. */
  async updateSession({ id, revision }: Seen, session: Session): Promise<void> {
    const envelope = await this.cipher.seal(session, placeOf('logins', 'session', id));
    await this.logins.update({ id, revision }, { session: envelope });
  }

  /** The logins without a password that are due for a visit. Each goes to one process. */
  async takeDueForVisit(everyMs: number): Promise<string[]> {
    const [rows] = await this.logins.query<[{ id: string }[]]>(
      `UPDATE logins SET kept_alive_at = now()
       WHERE credentials IS NULL AND status <> 'stopped' AND NOT is_paused AND build_job_id IS NULL
         AND coalesce(kept_alive_at, created_at) < now() - $1 * interval '1 millisecond'
       RETURNING id`,
      [everyMs],
    );
    return rows.map(({ id }) => id);
  }

  /** False if the login has no session to add them to. */
  async addValues(id: string, values: Record<string, string>): Promise<boolean> {
    for (;;) {
      const { session, revision = 0 } = (await this.open(id)) ?? {};
      if (!session) return false;
      const fuller = { ...session, values: { ...session.values, ...values } };
      const changes = {
        session: await this.cipher.seal(fuller, placeOf('logins', 'session', id)),
        revision: revision + 1,
      };
      if ((await this.logins.update({ id, revision }, changes)).affected === 1) return true;
    }
  }

  async noteWorking({ id, revision }: Seen): Promise<void> {
    await this.logins.update({ id, revision }, { status: 'working', problem: null });
  }

  /** False if the login has been changed, so that the problem is no longer its own. */
  async noteProblem({ id, revision }: Seen, status: 'failing' | 'stopped', detail: string): Promise<boolean> {
    const problem = await this.problems.seal(id, { at: new Date().toISOString(), detail });
    return (await this.logins.update({ id, revision }, { status, problem })).affected === 1;
  }

  async noteAsking(id: string, askingJobId: string | null): Promise<void> {
    await this.logins.update({ id }, { askingJobId });
  }

  async remove(id: string): Promise<void> {
    await this.logins.manager.transaction(async (transaction) => {
      await transaction.delete(LoginEntity, { id });
      for (const table of ['clients', 'users']) {
        await transaction.query(`UPDATE ${table} SET logins = array_remove(logins, $1) WHERE $1 = ANY(logins)`, [id]);
      }
    });
  }

  private async shown(row: LoginEntity): Promise<Login> {
    const lost = { at: row.createdAt.toISOString(), detail: UNREADABLE.detail };
    const account = (await this.credentials.openOr(row.id, row.credentials, undefined))?.username;
    return { ...loginOf(row, await this.problems.openOr(row.id, row.problem, lost)), account };
  }

  private async rowOf(id: string): Promise<LoginEntity | null> {
    return isUuid(id) ? this.logins.findOneBy({ id }) : null;
  }

  private async sealed(
    id: string,
    { name, url, provider, credentials, session }: LoginContents,
  ): Promise<Pick<LoginEntity, 'name' | 'url' | 'provider' | 'status' | 'credentials' | 'session'>> {
    return {
      name: name ?? null,
      url,
      provider: provider ?? null,
      status: 'untested',
      credentials: credentials ? await this.cipher.seal(credentials, placeOf('logins', 'credentials', id)) : null,
      session: session ? await this.cipher.seal(session, placeOf('logins', 'session', id)) : null,
    };
  }
}

function loginOf(row: LoginEntity, problem: LoginProblem | undefined): Login {
  const { id, url, createdAt } = row;
  return {
    id,
    name: row.name ?? undefined,
    userId: row.userId ?? undefined,
    url,
    site: new URL(url).origin,
    provider: row.provider ?? undefined,
    kind: row.credentials ? 'password' : 'session',
    status: row.isPaused ? 'paused' : row.status,
    problem,
    job: row.askingJobId ?? undefined,
    signedInAt: row.signedInAt ?? undefined,
    createdAt,
  };
}
