/** What a download gives. */
export type KeptFile = {
  name: string;
  mediaType: string;
  /** In bytes. */
  size: number;
  sha256: string;
  /** A path of the API, for `files.read`. */
  url: string;
};
