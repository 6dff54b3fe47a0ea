import type { LoginHolder } from '../domain/login.js';
import type { Client } from './client.repository.js';
import { type App, OPERATOR_ID, type Person } from '../domain/policy.js';
import type { User } from './user.repository.js';

/** What the policy knows of each person and app, by their ids. `logins` come newest first. */
export function callersOf(
  users: User[],
  clients: Client[],
  logins: LoginHolder[],
): { people: Map<string, Person>; apps: Map<string, App> } {
  const loginOwners = new Map(logins.flatMap(({ id, userId }) => (userId ? [[id, userId] as const] : [])));
  const ownLogins = new Map(users.map(({ id }): [string, LoginHolder[]] => [id, []]));
  for (const login of logins) if (login.userId) ownLogins.get(login.userId)?.push(login);

  const people = new Map<string, Person>();
  for (const user of users) {
    const { id, roles } = user;
    const name = id === OPERATOR_ID && user.name === 'Operator' ? 'The operator' : user.name;
    people.set(id, { kind: 'person', id, name, roles, ...reachOf(user), ownLogins: ownLogins.get(id)!, loginOwners });
  }
  const apps = new Map<string, App>();
  for (const client of clients) {
    const { id, grants, userId, isHeldToLogins } = client;
    const person = people.get(userId);
    const heldToLogins = isHeldToLogins ? logins.filter((login) => client.logins.includes(login.id)) : undefined;
    if (person) apps.set(id, { kind: 'app', id, person, grants, ...reachOf(client), heldToLogins });
  }
  return { people, apps };
}

function reachOf({ droplets, tools, logins }: User | Client): Pick<Person, 'droplets' | 'tools' | 'logins'> {
  return { droplets: droplets ?? undefined, tools: tools ?? undefined, logins };
}
