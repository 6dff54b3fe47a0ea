export const APPROVAL_STATUSES = ['pending', 'sending', 'succeeded', 'failed', 'unknown', 'denied', 'expired'] as const;

export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];
