import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { inWords } from '../format.js';

const COLOURS = {
  green: ['healthy', 'succeeded', 'active', 'working', 'delivered', 'passed', 'added'],
  blue: ['running', 'healing', 'sending', 'starting', 'changed'],
  yellow: ['waiting', 'pending', 'unknown', 'outdated', 'unverified'],
  red: ['failed', 'degraded', 'failing', 'not_delivering', 'stopped', 'removed'],
};
const LABELS: Record<string, string> = { waiting: 'Needs an answer', unknown: 'Outcome unknown' };

export function statusLabel(status: string): string {
  return LABELS[status] ?? inWords(status);
}

/** The status of anything, in the same colours everywhere. */
export function Status({ of }: { of: string }): ReactNode {
  const colour = Object.entries(COLOURS).find(([, statuses]) => statuses.includes(of))?.[0] ?? 'gray';
  return <Badge color={colour}>{statusLabel(of)}</Badge>;
}
