import type { WritePreview } from '#engine/write/write-tool';
import type { JsonObject } from '#recipes';
import type { UserName } from '../access/user.repository.js';
import type { ApprovalStatus } from '../domain/approval-status.js';
import type { CallAnswer } from '../execution/call.js';
import type { DropletTool } from '../domain/droplet.js';
import type { ApprovalEntity } from '../database/entities/consent.entities.js';
import type { Failure } from '../errors.js';

/** A tool that cannot say what it would send is shown by its name and its input. */
export type Preview = Partial<WritePreview> & { tool?: string; title?: string; summary?: string; input?: JsonObject };

/** The part of a call that is stored encrypted. */
export interface AskedCall {
  input: unknown;
  /** By input, where the bytes of its files are. */
  files?: Record<string, string>;
  /** The login that the caller named, if any. */
  login?: string;
  preview: Preview;
}

/** An approval as its caller and approvers see it. */
export interface Approval extends Partial<CallAnswer> {
  id: string;
  status: ApprovalStatus;
  /** What the status means for whoever waits. */
  advice: string;
  tool: string;
  version: number;
  isDestructive: boolean;
  /** Who called, or whose app did. */
  user: UserName;
  /** The app that called, if one did. */
  client?: { id: string; name?: string; isRevoked?: true };
  /** Watches and batches only read. */
  via: 'rest' | 'mcp';
  login?: string;
  /** Absent, like the preview and the result, if the vault's key has been lost. */
  input?: JsonObject;
  preview?: Preview;
  error?: Pick<Failure, 'code' | 'detail'>;
  /** Of a pending one: why approving it now would send nothing. */
  obstacle?: Failure;
  /** Of a pending one: whether the person who reads it may decide it. */
  mayDecide?: boolean;
  decidedBy?: UserName;
  /** Of a denied one: the words of whoever denied it. */
  reason?: string;
  /** The standing approval that let it through. */
  standingApproval?: string;
  createdAt: Date;
  expiresAt: Date;
  decidedAt?: Date;
  endedAt?: Date;
}

/** The answer to a call that has not run, or is running for an earlier request. */
export interface HeldCall {
  approval: Approval;
}

export type Outcome =
  | { status: 'succeeded'; answer: CallAnswer }
  | { status: 'failed' | 'unknown' | 'expired'; error: Pick<Failure, 'code' | 'detail'> };

const ADVICE: Record<ApprovalStatus, string> = {
  pending: 'Nothing has been sent. Wait for a person to decide: read this approval again, and do not repeat the call.',
  sending: 'It is approved and being sent. Wait: read this approval again, and do not repeat the call.',
  succeeded: 'It was approved, and has been done.',
  failed: 'It was approved, but failed. A new call needs a new approval.',
  unknown: 'It may or may not have been done. Check whether it was before you call again.',
  denied: 'It was denied, and nothing was sent. Do not ask again unless the user wants it.',
  expired: 'It is no longer valid, and nothing was sent. A new call asks anew.',
};

export function adviceOn({ status, obstacle, reason }: Pick<Approval, 'status' | 'obstacle' | 'reason'>): string {
  if (obstacle) return `It cannot be sent as things stand. ${obstacle.detail} ${ADVICE[status]}`;
  return reason ? `${ADVICE[status]} The reason: ${reason}` : ADVICE[status];
}

export function isOpen({ status }: { status: ApprovalStatus }): boolean {
  return status === 'pending' || status === 'sending';
}

/** What consent is given to, besides the input. */
export type Binding = Pick<ApprovalEntity, 'tool' | 'version' | 'revision' | 'loginId'>;

export function bindingOf(tool: DropletTool, namedLogin: string | undefined): Binding {
  const { name, version, revision = '', definition } = tool;
  // Only a compiled tool signs in anywhere.
  return { tool: name, version, revision, loginId: definition ? (namedLogin ?? tool.login ?? null) : null };
}

export function isBoundTo(binding: Binding, tool: DropletTool | undefined): boolean {
  return binding.version === tool?.version && binding.revision === (tool.revision ?? '');
}
