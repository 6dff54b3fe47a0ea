import { textOfFile } from '#recipes/file-text';

/** The API takes no larger body. */
const MAX_FILE_MEGABYTES = 32;

export function download(name: string, type: string, contents: BlobPart): void {
  const url = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export async function readText(file: File): Promise<string> {
  if (file.size > MAX_FILE_MEGABYTES * 2 ** 20)
    throw new Error(`${file.name} is larger than ${MAX_FILE_MEGABYTES} MB.`);
  return textOfFile(new Uint8Array(await file.arrayBuffer()));
}

export function readBase64(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',')[1] ?? '');
    reader.onerror = () => reject(reader.error!);
    reader.readAsDataURL(file.slice());
  });
}
