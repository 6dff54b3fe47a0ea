import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { DataSource, type Repository } from 'typeorm';
import { Engine } from '#engine/runtime/engine';
import { publicAddressOf, refusalOfLiteral } from '#engine/net/address-guard';
import { Connections } from '#engine/net/connections';
import { ToolError } from '#recipes';
import { type Caller, may } from '../access/policy.js';
import { isUuid } from '../database/columns.js';
import { ReceiverEntity } from '../database/entities/webhook.entities.js';
import { ServiceError } from '../errors.js';
import { type Posted, postEvent } from './post.js';
import { OPERATOR_WEBHOOK, type Webhook, type WebhookEvent } from './webhook.js';

const MAX_URL_LENGTH = 2000;

export type Receiver = ReceiverEntity;

/** A receiver's address in its normal form. A refusal does not repeat it, since it may hold a token. */
export function parseReceiverUrl(text: string, field: string): string {
  const refuse = (reason: string): never => {
    throw new ServiceError('invalid_input', `${field} ${reason}.`);
  };
  if (text.length > MAX_URL_LENGTH) refuse(`must not be longer than ${MAX_URL_LENGTH} characters`);
  if (!/^https?:\/\//i.test(text.trim())) refuse('must be a URL that starts with http:// or https://');
  if (!URL.canParse(text)) refuse('is not a valid URL');
  const url = new URL(text);
  if (url.username || url.password) refuse('must not hold a user name or password; the signature proves the sender');
  if (url.port === '0') refuse('must not have the port 0');
  url.hash = '';
  return url.href;
}

/**
 * Where events may go: to public addresses, and to the origins that the operator has named in a watch.
 * A site is not thereby a receiver, or an app could post to it without approval.
 */
@Injectable()
export class Receivers implements OnApplicationShutdown {
  private readonly receivers: Repository<ReceiverEntity>;
  private readonly connections: Connections;

  constructor(database: DataSource, engine: Engine) {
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

  /** Allows what an admin names. Anybody else learns at once of a refusal that each delivery would meet. */
  async admit(caller: Caller, url: string): Promise<void> {
    const { origin, hostname } = new URL(url);
    if (may(caller, 'admin')) {
      await this.receivers.createQueryBuilder().insert().values({ id: randomUUID(), origin }).orIgnore().execute();
    } else if (!(await this.receivers.existsBy({ origin }))) {
      const refusal = refusalOfLiteral(hostname) ?? (await refusalOfName(hostname));
      if (refusal) throw new ServiceError('forbidden', `webhook: ${refusal.message} as a receiver.`);
    }
  }

  /** The address is checked as the connection is made, so a name that has changed since gains nothing. */
  async post(webhook: Webhook & { url: string }, event: WebhookEvent): Promise<Posted> {
    const { origin } = new URL(webhook.url);
    const isAllowed = webhook.id === OPERATOR_WEBHOOK || (await this.receivers.existsBy({ origin }));
    return postEvent(this.connections.to(origin, { privateOrigins: isAllowed ? [origin] : [] }), webhook, event);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.connections.close();
  }
}

/** A name that is not found now may be there by the first delivery. */
function refusalOfName(host: string): Promise<ToolError | undefined> {
  return publicAddressOf(host).then(
    () => undefined,
    (error: unknown) => (error instanceof ToolError ? error : undefined),
  );
}
