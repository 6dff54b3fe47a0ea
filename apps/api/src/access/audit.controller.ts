import { Readable } from 'node:stream';
import { Controller, Get, Param, Query, StreamableFile } from '@nestjs/common';
import { ApiOkResponse, ApiProduces } from '@nestjs/swagger';
import { toCsv } from '#client';
import { ClientRepository } from '#services/access/client.repository';
import { UserRepository } from '#services/access/user.repository';
import { Audit, type AuditEntry } from '#services/audit/audit';
import type { Listing } from '#services/database/listing';
import { ApiListing } from '../http/listing.dto.js';
import { Route } from '../http/route-rules.js';
import { AuditEntryDto, AuditExportQuery, AuditQuery, EXPORT_TYPES } from './audit.dto.js';

const EXPORTED_AT_ONCE = 1000;
const COLUMNS = ['id', 'time', 'type', 'actor', 'user', 'userName', 'client', 'clientName', 'data'];

@Controller('v1/audit')
export class AuditController {
  constructor(
    private readonly audit: Audit,
    private readonly clients: ClientRepository,
    private readonly users: UserRepository,
  ) {}

  @Get()
  @Route('List the audit log, newest first', { needs: 'admin' })
  @ApiListing(AuditEntryDto)
  async list(@Query() query: AuditQuery): Promise<Listing<AuditEntryDto>> {
    const { items, next } = await this.audit.list(query);
    return { items: await this.shown(items), next };
  }

  @Get('export')
  @Route('Export the audit log as CSV or JSON Lines, newest first', { needs: 'admin' })
  @ApiProduces(...Object.values(EXPORT_TYPES))
  @ApiOkResponse({ schema: { type: 'string' } })
  async export(@Query() { format, ...filter }: AuditExportQuery): Promise<StreamableFile> {
    const pageAt = (cursor?: string): Promise<Listing<AuditEntryDto>> =>
      this.list({ ...filter, cursor, limit: EXPORTED_AT_ONCE });
    // Read before the answer begins, so that a refusal can still be one.
    let page = await pageAt();
    async function* lines(): AsyncGenerator<string> {
      if (format === 'csv') yield `${toCsv([], COLUMNS)}\r\n`;
      for (;;) {
        yield format === 'csv'
          ? csvLines(page.items)
          : page.items.map((entry) => `${JSON.stringify(entry)}\n`).join('');
        if (!page.next) return;
        page = await pageAt(page.next);
      }
    }
    const type = `${EXPORT_TYPES[format]}; charset=utf-8`;
    return new StreamableFile(Readable.from(lines()), { type, disposition: `attachment; filename="audit.${format}"` });
  }

  @Get(':id')
  @Route('Read an entry of the audit log', { needs: 'admin' })
  @ApiOkResponse({ type: AuditEntryDto })
  async get(@Param('id') id: string): Promise<AuditEntryDto> {
    return (await this.shown([await this.audit.get(id)]))[0]!;
  }

  private async shown(entries: AuditEntry[]): Promise<AuditEntryDto[]> {
    const names = await this.clients.namesIn(entries);
    const users = await this.users.namesOf(entries.map(({ userId }) => userId));
    return entries.map(({ id, type, actor, userId, clientId, data, createdAt }) => {
      return {
        id,
        type,
        actor,
        user: users.get(userId),
        client: clientId ?? undefined,
        clientName: names.get(clientId)?.name,
        data,
        createdAt,
      };
    });
  }
}

/** Without the header. */
function csvLines(entries: AuditEntryDto[]): string {
  const rows = entries.map(({ user, data, createdAt, ...entry }) => {
    return {
      ...entry,
      time: createdAt.toISOString(),
      user: user?.id,
      userName: user?.name,
      data: JSON.stringify(data),
    };
  });
  return `${toCsv(rows, COLUMNS)}\r\n`.replace(/^.*\r\n/, '');
}
