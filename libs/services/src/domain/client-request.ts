import type { Grant } from './policy.js';

/** An `approved` request becomes `collected` when the app has fetched its key. */
export const CLIENT_REQUEST_STATUSES = ['pending', 'approved', 'collected', 'denied', 'expired'] as const;
export type ClientRequestStatus = (typeof CLIENT_REQUEST_STATUSES)[number];

/** What an unknown app says of itself. None of it is verified. */
export interface Introduction {
  name: string;
  reason: string | null;
  grants: Grant[];
}

export interface ClientRequest extends Introduction {
  id: string;
  status: ClientRequestStatus;
  /** Where the request came from. */
  address: string;
  /** The app that approving it made. */
  clientId: string | null;
  createdAt: Date;
  expiresAt: Date;
}
