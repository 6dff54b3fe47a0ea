import { Injectable } from '@nestjs/common';
import { actsAsCaller, type Person } from '../domain/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { LoginRepository } from '../access/login.repository.js';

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
    // A chain signs in where its parts do.
    const calls = this.catalog
      .toolsFor(person)
      .flatMap((whole) =>
        (whole.parts?.filter(({ login }) => login) ?? [whole]).map((tool) => ({ tool, droplet: whole.droplet })),
      );
    for (const { tool, droplet } of calls) {
      if (!actsAsCaller(person, tool, this.catalog.rulesOf(droplet))) continue;
      const { site } = tool.definition!;
      const login = person.ownLogins.find((own) => own.site === site)?.id;
      const connection = found.get(site) ?? { site, url: site, droplets: [], login };
      if (connection.url === site && tool.login) connection.url = (await this.logins.find(tool.login))?.url ?? site;
      if (!connection.droplets.includes(droplet)) connection.droplets.push(droplet);
      found.set(site, connection);
    }
    return [...found.values()];
  }
}
