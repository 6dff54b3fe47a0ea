// What the API and the worker agree on.

export const WATCH_WORKFLOW = 'watch';
export const DELIVERY_WORKFLOW = 'deliver';

/** Makes a delivery workflow look at its queue again. */
export const WAKE_SIGNAL = 'wake';
