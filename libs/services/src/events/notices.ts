import { Injectable, Logger } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { type JsonObject, messageOf } from '#recipes';
import { callersOf } from '../access/callers.js';
import { may, type Person, reaches } from '../domain/policy.js';
import { UserRepository } from '../access/user.repository.js';
import { EventRepository } from './event.repository.js';
import { type NoticeType, OPERATOR_WEBHOOK } from '../domain/webhook.js';
import { WebhookRepository } from './webhook.repository.js';

/** Whether a notice is for this person's own webhook. */
export type Audience = (person: Person) => boolean;

export const admins: Audience = (person) => may(person, 'admin');

export function buildersOf(tool: string): Audience {
  return (person) => may(person, 'builder') && reaches(person, tool);
}

/** Tells of what needs or deserves a look: the operator's webhook of all, and a person's of what they can act on. */
@Injectable()
export class Notices {
  private readonly logger = new Logger(Notices.name);

  constructor(
    private readonly database: DataSource,
    private readonly events: EventRepository,
    private readonly webhooks: WebhookRepository,
    private readonly users: UserRepository,
  ) {}

  /** Only queues the notice, and never throws: what it tells of has happened either way. */
  async send(type: NoticeType, data: JsonObject, audience: Audience): Promise<void> {
    const warn = (error: unknown): [] => {
      this.logger.warn(`A notice of type ${type} was not queued: ${messageOf(error)}`);
      return [];
    };
    for (const id of [OPERATOR_WEBHOOK, ...(await this.listeners(audience).catch(warn))]) {
      await this.database.transaction((manager) => this.events.append(id, { type, data }, manager)).catch(warn);
    }
  }

  private async listeners(audience: Audience): Promise<string[]> {
    const ids = await this.webhooks.personalIds();
    if (ids.length === 0) return [];
    const { people } = callersOf(await this.users.all(), [], []);
    return ids.filter((id) => people.has(id) && audience(people.get(id)!));
  }
}
