export const DECISIONS = ['approve', 'deny'] as const;

export type Decision = (typeof DECISIONS)[number];
