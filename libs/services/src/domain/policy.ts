import { ONLY_READS, type QuestionKind } from '#engine/questions/types';
import { splitName } from './names.js';
import { ServiceError } from '../errors.js';

export const GRANTS = ['droplets', 'delete', 'build', 'watch'] as const;
export type Grant = (typeof GRANTS)[number];

export const ROLES = ['member', 'builder', 'approver', 'admin'] as const;
export type Role = (typeof ROLES)[number];

/** What an operation needs: a grant, which people have by their roles, or a role, which no app has. */
export type Permission = Grant | Role;

/** The first admin, who holds the operator's key. */
export const OPERATOR_ID = '00000000-0000-4000-8000-000000000001';

/** What a person or an app is held to. Each list that is set narrows it. */
interface Reach {
  droplets?: readonly string[];
  /** Full names. */
  tools?: readonly string[];
  /** The logins that it was given. */
  logins: readonly string[];
}

export interface Person extends Reach {
  kind: 'person';
  id: string;
  /** As a sentence begins with it. */
  name: string;
  roles: readonly Role[];
  /** Their personal logins, newest first. */
  ownLogins: readonly { id: string; site: string }[];
  /** Everybody's personal logins, each with its person's id. */
  loginOwners: ReadonlyMap<string, string>;
}

export interface App extends Reach {
  kind: 'app';
  id: string;
  /** Whose it is. It can do no more than they can. */
  person: Person;
  grants: readonly Grant[];
  /** Set when it is held to its logins, so that neither a tool's own nor its person's are open to it. */
  heldToLogins?: readonly { id: string; site: string }[];
}

export type Caller = Person | App;

/** Whose a stored run, job, approval or watch is. */
export interface Owner {
  userId: string;
  /** The person's app that began it. */
  clientId: string | null;
}

export interface Owned extends Owner {
  /** It ran with a personal login, so what it holds is not for an admin either. */
  isPrivate: boolean;
}

/** What the policy needs to know of a tool. */
interface GuardedTool {
  name: string;
  isDestructive: boolean;
  login?: string;
  /** The person whose personal login is the tool's own. */
  privateTo?: string | null;
  definition?: { site: string };
  /** Of a chain, which needs the rights of all of them. */
  parts?: readonly GuardedTool[];
}

export const ACTS_AS = ['tool', 'caller'] as const;
export const APPROVERS = ['caller', 'other'] as const;

export interface DropletRules {
  /** Whose login a call uses. */
  actsAs: (typeof ACTS_AS)[number];
  /** With `other`, nobody decides their own call. */
  approver: (typeof APPROVERS)[number];
}

export const DEFAULT_RULES: DropletRules = { actsAs: 'tool', approver: 'caller' };

const GRANT_TITLES: Record<Grant, string> = {
  droplets: 'Browse and manage droplets',
  delete: 'Delete and clear items',
  build: 'Build tools',
  watch: 'Watch tools',
};

function isGrant(permission: Permission): permission is Grant {
  return permission in GRANT_TITLES;
}

export function personOf(caller: Caller): Person {
  return caller.kind === 'app' ? caller.person : caller;
}

/** The one rule of who may do what, for REST and MCP alike. Gives the reason for a refusal. */
function objection(caller: Caller, permission: Permission): string | undefined {
  if (caller.kind === 'app') {
    if (!isGrant(permission)) return 'Only the operator or another person may do this, and no app.';
    const missing = (['droplets', permission] as const).find((grant) => !caller.grants.includes(grant));
    if (missing) return `This app lacks the grant "${missing}" (${GRANT_TITLES[missing]}).`;
  }
  const role = permission === 'build' ? 'builder' : isGrant(permission) ? 'member' : permission;
  const { roles } = personOf(caller);
  if (role === 'member' || roles.includes(role) || roles.includes('admin')) return undefined;
  return `This needs the role "${role}", which ${caller.kind === 'app' ? "the app's person lacks" : 'you lack'}.`;
}

export function may(caller: Caller, permission: Permission): boolean {
  return objection(caller, permission) === undefined;
}

export function demand(caller: Caller, permission: Permission): void {
  refuseFor(objection(caller, permission));
}

function refuseFor(reason: string | undefined): void {
  if (reason) throw new ServiceError('forbidden', reason);
}

// Droplets and tools

export function isHeld(caller: Caller): boolean {
  return Boolean(caller.droplets ?? caller.tools) || (caller.kind === 'app' && isHeld(caller.person));
}

/** Without `isWanted`, any one tool of the droplet will do. */
function objectionToReach(caller: Caller, droplet: string, isWanted?: (tool: string) => boolean): string | undefined {
  const { droplets, tools } = caller;
  const heldTo = (kind: string, names: readonly string[]): string =>
    `This ${caller.kind} is held to these ${kind}: ${names.join(', ') || 'none'}.`;
  if (droplets && !droplets.includes(droplet)) return heldTo('droplets', droplets);
  if (tools && !tools.some(isWanted ?? ((name) => splitName(name).droplet === droplet))) return heldTo('tools', tools);
  return caller.kind === 'app' ? objectionToReach(caller.person, droplet, isWanted) : undefined;
}

function objectionToDroplet(caller: Caller, id: string): string | undefined {
  return objectionToReach(caller, id) ?? objection(caller, 'droplets');
}

/** To see it and switch it. */
export function mayUseDroplet(caller: Caller, id: string): boolean {
  return objectionToDroplet(caller, id) === undefined;
}

export function demandDroplet(caller: Caller, id: string): void {
  refuseFor(objectionToDroplet(caller, id));
}

/** To run its actions, or build into it under any name. Whoever is held to single tools may not. */
export function mayUseWholeDroplet(caller: Caller, id: string): boolean {
  return objectionToReach(caller, id, () => false) === undefined;
}

export function demandWholeDroplet(caller: Caller, id: string): void {
  refuseFor(objectionToReach(caller, id, () => false));
}

function objectionToName(caller: Caller, name: string): string | undefined {
  return isHeld(caller) ? objectionToReach(caller, splitName(name).droplet, (each) => each === name) : undefined;
}

/** To do anything with a tool of this name, which need not exist. */
export function reaches(caller: Caller, name: string): boolean {
  return objectionToName(caller, name) === undefined;
}

export function demandReach(caller: Caller, name: string): void {
  refuseFor(objectionToName(caller, name));
}

function objectionToTool(caller: Caller, tool: GuardedTool): string | undefined {
  const hasNoLogin = substituteLogins(caller, tool)?.length === 0;
  return (
    objectionToName(caller, tool.name) ??
    objection(caller, permissionToCall(tool)) ??
    tool.parts?.map((part) => objectionToTool(caller, part)).find(Boolean) ??
    (hasNoLogin ? "This app has not been given a login for the tool's site." : undefined)
  );
}

/** To call it, and so to see it listed. */
export function mayUseTool(caller: Caller, tool: GuardedTool): boolean {
  return objectionToTool(caller, tool) === undefined;
}

export function demandTool(caller: Caller, tool: GuardedTool): void {
  refuseFor(objectionToTool(caller, tool));
}

export function permissionToCall(tool: { isDestructive: boolean }): Permission {
  return tool.isDestructive ? 'delete' : 'droplets';
}

/** Whether a tool or version was built with somebody else's personal login. */
export function isAnothers(caller: Caller, { privateTo }: Pick<GuardedTool, 'privateTo'>): boolean {
  return Boolean(privateTo) && privateTo !== personOf(caller).id;
}

/** To run a tool with its own login, or to read what it has kept of the site. */
export function demandNotAnothers(caller: Caller, tool: Pick<GuardedTool, 'privateTo'>): void {
  if (!isAnothers(caller, tool)) return;
  refuseFor("This tool was built with somebody else's personal login. Build it again to take it over.");
}

// Logins

export function isOwnLogin(caller: Caller, loginId: string | null | undefined): boolean {
  return personOf(caller).ownLogins.some(({ id }) => id === loginId);
}

/** A builder who is held to nothing builds with any shared login. Others name only those that they were given. */
export function mayNameLogin(caller: Caller, loginId: string): boolean {
  if (caller.kind === 'app') return caller.logins.includes(loginId) && mayNameLogin(caller.person, loginId);
  const ownerId = caller.loginOwners.get(loginId);
  if (ownerId) return ownerId === caller.id;
  return caller.logins.includes(loginId) || (may(caller, 'builder') && !isHeld(caller));
}

export function demandLogin(caller: Caller, loginId: string): void {
  if (!mayNameLogin(caller, loginId)) refuseFor(`This ${caller.kind} has not been given that login.`);
}

/** Undefined unless the caller is held to its logins and the tool's own is not among them. */
function substituteLogins(caller: Caller, tool: GuardedTool): string[] | undefined {
  if (caller.kind === 'person' || !caller.heldToLogins) return undefined;
  if (tool.login === undefined || caller.logins.includes(tool.login)) return undefined;
  return caller.heldToLogins.filter(({ site }) => site === tool.definition?.site).map(({ id }) => id);
}

/** Whether a call needs the caller's personal login. */
export function actsAsCaller(caller: Caller, tool: GuardedTool, { actsAs }: DropletRules): boolean {
  return tool.definition !== undefined && (actsAs === 'caller' || isAnothers(caller, tool));
}

/** The login that a call uses in place of the tool's own, if any: the one that it names, or the caller's personal one. */
export function loginOfCall(
  caller: Caller,
  tool: GuardedTool,
  rules: DropletRules,
  named?: string,
): string | undefined {
  const isOpen = (id: string): boolean =>
    caller.kind === 'person' || !caller.heldToLogins || caller.logins.includes(id);
  if (named !== undefined && isOwnLogin(caller, named) && isOpen(named)) return named;

  if (actsAsCaller(caller, tool, rules)) {
    if (named !== undefined) {
      demandLogin(caller, named);
      if (rules.actsAs === 'tool') return named;
      refuseFor("This droplet's tools act as their caller, so a call can name only the caller's personal login.");
    }
    const { site } = tool.definition!;
    const own = personOf(caller).ownLogins.filter((login) => login.site === site);
    if (own.length === 0) {
      const remedy = { action: 'connect_login', id: site } as const;
      throw new ServiceError('login_required', `This tool acts with your own account on ${site}.`, { remedy });
    }
    const id = own.find((login) => isOpen(login.id))?.id;
    if (id === undefined) refuseFor("This app is held to its logins, and has not been given its person's own.");
    return id;
  }

  if (named !== undefined && named !== tool.login) demandLogin(caller, named);
  else {
    const own = substituteLogins(caller, tool);
    refuseFor(
      own && `This app has not been given the tool's login. Name one of its own in "login": ${own.join(', ')}.`,
    );
  }
  return named;
}

// Questions and approvals

/** An app that could call its build's write a read would have it sent without approval. */
export function isPersonsAnswer(kind: string | undefined, answer: unknown): boolean {
  return kind === 'request' && answer === ONLY_READS;
}

export function demandAnswer(caller: Caller, kind: QuestionKind | undefined, answer: unknown): void {
  if (caller.kind === 'app' && isPersonsAnswer(kind, answer)) {
    refuseFor('Only the operator may let a request through that was held back. Ask the user to answer, and wait.');
  }
}

export function objectionToDeciding(
  caller: Caller,
  call: Owner & { tool: string },
  { approver }: DropletRules,
): string | undefined {
  if (!isOwn(caller, call)) return objection(caller, 'approver') ?? objectionToName(caller, call.tool);
  const ownCall = approver === 'other' ? "In this droplet somebody else must decide your and your apps' calls." : '';
  return objection(caller, 'member') ?? (ownCall || undefined);
}

// Records

/** The app, as it is stored with a job or a run. */
export function clientIdOf(caller: Caller): string | null {
  return caller.kind === 'app' ? caller.id : null;
}

export function ownerOf(caller: Caller): Owner {
  return { userId: personOf(caller).id, clientId: clientIdOf(caller) };
}

/** Tells callers apart in queues, limits and idempotency keys. The operator's is null, as stored keys have it. */
export function callerIdOf({ userId, clientId }: Owner): string | null {
  return clientId ?? (userId === OPERATOR_ID ? null : userId);
}

/** An app's are those that it began. A person's are their own and their apps'. */
export function isOwn(caller: Caller, owner: Owner): boolean {
  return caller.id === (caller.kind === 'app' ? owner.clientId : owner.userId);
}

/** To read a record with all that it holds. */
export function maySee(caller: Caller, owned: Owned): boolean {
  return isOwn(caller, owned) || (may(caller, 'admin') && !owned.isPrivate);
}

/** To know of a record and to end it, though perhaps not to read its rows. */
export function mayOversee(caller: Caller, owner: Owner): boolean {
  return isOwn(caller, owner) || may(caller, 'admin');
}

/** The columns by which a list is narrowed to what `mayOversee` lets through. */
export function overseenBy(caller: Caller): { clientId?: string; userId?: string } {
  if (caller.kind === 'app') return { clientId: caller.id };
  return may(caller, 'admin') ? {} : { userId: caller.id };
}
