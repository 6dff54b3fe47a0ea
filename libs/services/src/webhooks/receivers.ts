import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { DataSource, type Repository } from 'typeorm';
import type { Dispatcher } from 'undici';
import { Engine } from '#engine/runtime/engine';
import { publicAddressOf, refusalOfLiteral } from '#engine/net/connecting/address-guard';
import { Connections } from '#engine/net/http/connections';
import { ToolError } from '#recipes';
import { type Caller, may, personOf } from '../domain/policy.js';
import { Config } from '../config/config.js';
import { isUuid } from '../database/columns.js';
import { UserEntity } from '../database/entities/user.entities.js';
import { ReceiverEntity } from '../database/entities/webhook.entities.js';
import { ServiceError } from '../errors.js';
import { mailboxOf, receiverOf } from './address.js';
import { type Address, OPERATOR_WEBHOOK, type Webhook } from '../domain/webhook.js';

export type Receiver = ReceiverEntity;

/**
 * Where events may go: to public addresses, and to the origins that the operator has named in a watch.
 * A site is not thereby a receiver, or an app could post to it without approval. Mail goes only to people of
 * the team and to addresses that the operator has named, or an app could write to anybody in the operator's name.
 */
@Injectable()
export class Receivers implements OnApplicationShutdown {
  private readonly receivers: Repository<ReceiverEntity>;
  private readonly users: Repository<UserEntity>;
  private readonly connections: Connections;

  constructor(
    database: DataSource,
    engine: Engine,
    private readonly config: Config,
  ) {
    this.users = database.getRepository(UserEntity);
    this.connections = new Connections(engine.outbound);
    this.receivers = database.getRepository(ReceiverEntity);
  }

  list(): Promise<Receiver[]> {
    return this.receivers.find({ order: { origin: 'ASC' } });
  }

  async remove(id: string): Promise<void> {
    if (isUuid(id) && (await this.receivers.delete({ id })).affected) return;
    throw new ServiceError('not_found', `There is no receiver with the id "${id}".`);
  }

  /** Refuses what nobody could deliver to. */
  demandPossible({ format }: Address): void {
    if (format !== 'mail' || this.config.mail) return;
    throw new ServiceError(
      'conflict',
      'Mail cannot be sent until the operator sets TOOLDROP_SMTP_URL and TOOLDROP_MAIL_FROM.',
      {
        remedy: { action: 'change_request' },
      },
    );
  }

  /** Allows what an admin names. Anybody else learns at once of a refusal that each delivery would meet. */
  async admit(caller: Caller, address: Address, field: string): Promise<void> {
    this.demandPossible(address);
    const { url, format } = address;
    const origin = receiverOf(url);
    if (format === 'mail' && (await this.users.existsBy({ id: personOf(caller).id, email: mailboxOf(url) }))) return;
    if (may(caller, 'admin')) {
      await this.receivers.createQueryBuilder().insert().values({ id: randomUUID(), origin }).orIgnore().execute();
    } else if (!(await this.receivers.existsBy({ origin }))) {
      if (format === 'mail') {
        const whose = caller.kind === 'app' ? "that of the app's person" : 'your own';
        throw new ServiceError(
          'forbidden',
          `${field}: a mail address must be ${whose}, or one that an admin has named.`,
        );
      }
      const { hostname } = new URL(url);
      const refusal = refusalOfLiteral(hostname) ?? (await refusalOfName(hostname));
      if (refusal) throw new ServiceError('forbidden', `${field}: ${refusal.message} as a receiver.`);
    }
  }

  /** The address is checked as the connection is made, so a name that has changed since gains nothing. */
  async wayTo(webhook: Webhook & Address): Promise<Dispatcher> {
    const origin = receiverOf(webhook.url);
    return this.connections.to(origin, { privateOrigins: (await this.isNamed(webhook)) ? [origin] : [] });
  }

  async mayMail(webhook: Webhook & Address): Promise<boolean> {
    return (await this.isNamed(webhook)) || this.users.existsBy({ email: mailboxOf(webhook.url) });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.connections.close();
  }

  private async isNamed({ id, url }: Webhook & Address): Promise<boolean> {
    return id === OPERATOR_WEBHOOK || this.receivers.existsBy({ origin: receiverOf(url) });
  }
}

/** A name that is not found now may be there by the first delivery. */
function refusalOfName(host: string): Promise<ToolError | undefined> {
  return publicAddressOf(host).then(
    () => undefined,
    (error: unknown) => (error instanceof ToolError ? error : undefined),
  );
}
