import { z } from 'zod';
import { isLoopbackHost } from '#engine/net/connecting/address-guard';
import { type Role, ROLES } from '../domain/policy.js';

const RULE = new RegExp(`^(${ROLES.join('|')})\\s*=\\s*(\\S.*)$`);
const EVERYBODY = '*';

export interface GroupRule {
  role: Role;
  group: string;
}

export interface OidcSettings {
  issuer: URL;
  clientId: string;
  clientSecret?: string;
  scopes?: string;
  groupsClaim: string;
  rules: GroupRule[];
}

function isSafeIssuer(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname } = new URL(text);
  return protocol === 'https:' || (protocol === 'http:' && isLoopbackHost(hostname));
}

export const oidcVariables = {
  TOOLDROP_OIDC_ISSUER: z
    .string()
    .refine(isSafeIssuer, 'must start with https://, or be on loopback')
    .optional()
    .describe('People sign in through this provider. It must use HTTPS, unless it is on loopback.'),
  TOOLDROP_OIDC_CLIENT_ID: z.string().optional().describe('The provider knows toolDrop by this id.'),
  TOOLDROP_OIDC_CLIENT_SECRET: z
    .string()
    .optional()
    .describe("This is toolDrop's secret there. A public client needs none."),
  TOOLDROP_OIDC_SCOPES: z
    .string()
    .optional()
    .describe(
      'These replace `openid email profile`, to which `groups` is added if roles are mapped and the provider offers it.',
    ),
  TOOLDROP_OIDC_GROUPS_CLAIM: z
    .string()
    .default('groups')
    .describe("This claim lists a person's groups. It may be a path, such as `realm_access.roles`."),
  // Not commas, which the names of LDAP groups have.
  TOOLDROP_OIDC_ROLES: z
    .string()
    .default('')
    .transform((text) => text.split(';').flatMap((rule) => (rule.trim() ? [RULE.exec(rule.trim())] : [])))
    .refine((rules) => !rules.includes(null), `must be like "admin=Ops; member=Staff", with ${ROLES.join(', ')}`)
    .describe('These `ROLE=GROUP` pairs, separated by semicolons, give roles. `member=*` admits everybody.'),
};

type Variables = z.infer<z.ZodObject<typeof oidcVariables>>;

export function oidcConflictIn({ TOOLDROP_OIDC_ISSUER, TOOLDROP_OIDC_CLIENT_ID }: Variables): string | undefined {
  if (!TOOLDROP_OIDC_ISSUER === !TOOLDROP_OIDC_CLIENT_ID) return undefined;
  return 'TOOLDROP_OIDC_ISSUER and TOOLDROP_OIDC_CLIENT_ID must be set together.';
}

export function oidcSettingsOf(variables: Variables): OidcSettings | undefined {
  if (!variables.TOOLDROP_OIDC_ISSUER) return undefined;
  return {
    issuer: new URL(variables.TOOLDROP_OIDC_ISSUER),
    clientId: variables.TOOLDROP_OIDC_CLIENT_ID!,
    clientSecret: variables.TOOLDROP_OIDC_CLIENT_SECRET,
    scopes: variables.TOOLDROP_OIDC_SCOPES,
    groupsClaim: variables.TOOLDROP_OIDC_GROUPS_CLAIM,
    rules: variables.TOOLDROP_OIDC_ROLES.map((rule) => ({ role: rule![1] as Role, group: rule![2]! })),
  };
}

/** A claim's name may have dots of its own, or lead into an object, as in `realm_access.roles`. */
export function groupsIn(claims: Record<string, unknown>, name: string): unknown[] | undefined {
  const nested = name.split('.').reduce<unknown>((value, key) => (value as Record<string, unknown>)?.[key], claims);
  const groups = claims[name] ?? nested;
  return groups === undefined ? undefined : [groups].flat();
}

export function rolesOf(groups: unknown[], rules: GroupRule[]): Role[] {
  const fitting = rules.filter(({ group }) => group === EVERYBODY || groups.includes(group));
  return ROLES.filter((role) => fitting.some((rule) => rule.role === role));
}
