import { markup, type Html } from '../html.js';
import type { Visit } from '../shop.js';

export function csrfField(visit: Visit): Html {
  const { csrfToken } = visit.visitor ?? visit.startSession();
  return markup`<input type="hidden" name="csrf" value="${csrfToken}">`;
}

export function hasCsrfToken({ visitor, form }: Visit): boolean {
  return visitor !== undefined && form.get('csrf') === visitor.csrfToken;
}
