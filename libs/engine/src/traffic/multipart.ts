export interface FormPart {
  name: string;
  value: string;
  fileName?: string;
}

function quoted(name: string): string {
  return `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;
}

export function encodeMultipart(
  parts: readonly FormPart[],
  boundary = '----FormBoundary7d1c0e5b94a2f368',
): { type: string; body: string } {
  const encoded = parts.map(({ name, value, fileName }) => {
    const file = fileName === undefined ? '' : `; filename=${quoted(fileName)}`;
    return `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}${file}\r\n\r\n${value}\r\n`;
  });
  return { type: `multipart/form-data; boundary=${boundary}`, body: `${encoded.join('')}--${boundary}--\r\n` };
}

export function isMultipart(contentType = ''): boolean {
  return /^multipart\//i.test(contentType);
}
