import type { ChainDefinition, ToolDefinition } from '#recipes';

export const VERSION_REASONS = [
  'build',
  'import',
  'heal',
  'correction',
  'summary',
  'field',
  'rollback',
  'chain',
] as const;
export type VersionReason = (typeof VERSION_REASONS)[number];

export type AnyDefinition = ToolDefinition | ChainDefinition;

export interface Version<Definition extends AnyDefinition = ToolDefinition> {
  id: string;
  /** The tool's full name. */
  tool: string;
  number: number;
  definition: Definition;
  reason: VersionReason;
  /** Why it was made, in a sentence. */
  note: string | null;
  /** The job that validated and published it. */
  jobId: string | null;
  /** The build that it descends from, whose request a heal or a rebuild starts with. */
  buildJobId: string | null;
  loginId: string | null;
  /** Whose that login is, if it is personal. */
  privateTo: string | null;
  createdAt: Date;
  /** No key opens its examples and checks, so its definition lacks them. */
  isUnreadable?: true;
}

/** All versions of one tool are of the same kind. */
export type AnyVersion = Version<AnyDefinition>;

export function isChain(definition: AnyDefinition): definition is ChainDefinition {
  return 'chain' in definition;
}

export function hasRecipe(version: AnyVersion): version is Version {
  return !isChain(version.definition);
}

/** What a job does to a tool that exists. */
export interface Change {
  reason: Extract<VersionReason, 'heal' | 'correction' | 'summary' | 'field' | 'import'>;
  note: string;
  /** The id of the version that it starts from. `mayFollow` says over which later ones it may be published too. */
  basedOn: string;
  /** A call or a test started it, so nobody is at hand for a question. */
  isAutomatic?: boolean;
}
