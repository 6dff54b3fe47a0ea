import { Injectable } from '@nestjs/common';
import { actsAsCaller, type Person } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { LoginRepository } from './login.repository.js';

/** A site on which tools act with a person's own account. */
export interface Connection {
  site: string;
  /** Where the tools' own login signs in, or else the site. */
  url: string;
  droplets: string[];
  /** The personal login that their calls use. */
  login?: string;
}

@Injectable()
export class Connections {
  constructor(
    private readonly catalog: Catalog,
    private readonly logins: LoginRepository,
  ) {}

  async of(person: Person): Promise<Connection[]> {
    const found = new Map<string, Connection>();
    for (const tool of this.catalog.toolsFor(person)) {
      if (!actsAsCaller(person, tool, this.catalog.rulesOf(tool.droplet))) continue;
      const { site } = tool.definition!;
      const login = person.ownLogins.find((own) => own.site === site)?.id;
      const connection = found.get(site) ?? { site, url: site, droplets: [], login };
      if (connection.url === site && tool.login) connection.url = (await this.logins.find(tool.login))?.url ?? site;
      if (!connection.droplets.includes(tool.droplet)) connection.droplets.push(tool.droplet);
      found.set(site, connection);
    }
    return [...found.values()];
  }
}
