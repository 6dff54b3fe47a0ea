// What the API and the worker agree on.

export const WATCH_WORKFLOW = 'watch';
/** Of a watch's schedule, and of the workflows that it starts. */
export const WATCH_ID_PREFIX = 'watch/';
export const DELIVERY_WORKFLOW = 'deliver';

/** Makes a delivery workflow look at its queue again. */
export const WAKE_SIGNAL = 'wake';
