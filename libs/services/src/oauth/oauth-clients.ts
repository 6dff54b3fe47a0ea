import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { DataSource, type EntityManager, type Repository } from 'typeorm';
import { Connections } from '#engine/net/http/connections';
import { Engine } from '#engine/runtime/engine';
import { isUuid } from '../database/columns.js';
import { OAuthRegistrationEntity } from '../database/entities/oauth.entities.js';
import { ClientDocuments, isDocumentAddress } from './client-documents.js';
import { clientOf, type OAuthClient } from './oauth-client.js';

/** Anybody may register, so only the newest of those that nobody has approved are kept. */
const MAX_UNAPPROVED = 2000;

/** Knows a client by its registration, or by its metadata document. */
@Injectable()
export class OAuthClients implements OnApplicationShutdown {
  private readonly registrations: Repository<OAuthRegistrationEntity>;
  private readonly connections: Connections;
  private readonly documents: ClientDocuments;

  constructor(database: DataSource, engine: Engine) {
    this.registrations = database.getRepository(OAuthRegistrationEntity);
    this.connections = new Connections(engine.outbound);
    this.documents = new ClientDocuments(this.connections.publicOnly);
  }

  async register(metadata: unknown): Promise<OAuthClient> {
    const client = clientOf(randomUUID(), metadata);
    await this.registrations.insert({ ...client });
    await this.registrations.query(
      `DELETE FROM oauth_registrations WHERE id IN (
         SELECT id FROM oauth_registrations WHERE NOT was_approved ORDER BY created_at DESC OFFSET $1)`,
      [MAX_UNAPPROVED],
    );
    return client;
  }

  async find(id: string): Promise<OAuthClient | null> {
    if (isDocumentAddress(id)) return this.documents.read(id);
    return isUuid(id) ? this.registrations.findOneBy({ id }) : null;
  }

  async noteApproval(id: string, transaction: EntityManager): Promise<void> {
    if (isUuid(id)) await transaction.update(OAuthRegistrationEntity, { id }, { wasApproved: true });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.connections.close();
  }
}
