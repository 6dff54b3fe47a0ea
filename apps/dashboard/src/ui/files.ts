/** The API takes no larger body. */
const MAX_FILE_MEGABYTES = 32;

export function download(name: string, type: string, contents: BlobPart): void {
  const url = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** As editors and spreadsheets save text: UTF-8, UTF-16 with a byte order mark, or else Windows-1252. */
export async function readText(file: File): Promise<string> {
  if (file.size > MAX_FILE_MEGABYTES * 2 ** 20)
    throw new Error(`${file.name} is larger than ${MAX_FILE_MEGABYTES} MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder(encoding ?? 'windows-1252').decode(bytes);
  }
}

export function readBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',')[1] ?? '');
    reader.onerror = () => reject(reader.error!);
    reader.readAsDataURL(file.slice());
  });
}
