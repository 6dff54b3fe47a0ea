import { createCipheriv, createDecipheriv } from 'node:crypto';

export const PIECE_BYTES = 256 * 1024;
const ALGORITHM = 'aes-256-gcm';
const TAG_BYTES = 16;

/** Each file has a key of its own, so a piece's position can be its nonce, and binds it to its place. */
function nonceOf(position: number): Buffer {
  const nonce = Buffer.alloc(12);
  nonce.writeUInt32BE(position, 8);
  return nonce;
}

export function sealPiece(plain: Buffer, key: Buffer, position: number): Buffer {
  const cipher = createCipheriv(ALGORITHM, key, nonceOf(position));
  return Buffer.concat([cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

export function openPiece(sealed: Buffer, key: Buffer, position: number): Buffer {
  const decipher = createDecipheriv(ALGORITHM, key, nonceOf(position), { authTagLength: TAG_BYTES });
  const plain = decipher.setAuthTag(sealed.subarray(-TAG_BYTES)).update(sealed.subarray(0, -TAG_BYTES));
  decipher.final();
  return plain;
}

/** Pieces of one size, but for the last. Each is overwritten by the next. */
export async function* inPieces(bytes: AsyncIterable<Buffer> | Buffer[]): AsyncGenerator<Buffer> {
  const piece = Buffer.allocUnsafe(PIECE_BYTES);
  let filled = 0;
  for await (const chunk of bytes) {
    for (let at = 0; at < chunk.length;) {
      const copied = chunk.copy(piece, filled, at);
      at += copied;
      filled = (filled + copied) % PIECE_BYTES;
      if (filled === 0) yield piece;
    }
  }
  if (filled > 0) yield piece.subarray(0, filled);
}
