import type { JsonObject } from '#recipes';
import type { Capture } from '../capture/types.js';
import type { FileHead } from '../net/bodies/file-names.js';
import type { Exchange } from '../net/types.js';
import type { Draft } from '../spec/types.js';

/** The start of a file, and the origins that its redirects led through. */
export interface Glimpse extends FileHead {
  isDisguised?: boolean;
  origins: string[];
}

/** How the example's file is got, after the moments of a capture. */
export interface FileWay {
  file: Glimpse;
  /** None if the page's script makes the file. */
  request?: Exchange;
  /** By a `link` on the last page, by the last `action`, or by its `address` alone. */
  by: 'link' | 'action' | 'address';
}

export interface DownloadCapture extends Capture, FileWay {}

export interface DownloadDraft extends Draft {
  /** The example's. */
  name: string;
  /** Other inputs that the site may have a file for. */
  trials: JsonObject[];
}
