import type { Cipher } from '../vault/cipher.js';
import type { VersionEntity } from '../database/entities/catalog.entities.js';
import { ServiceError } from '../errors.js';
import { partsOfChain, partsOfDefinition } from '../vault/definition-parts.js';
import { SealedColumn } from '../vault/sealed-columns.js';
import { type AnyDefinition, type AnyVersion, isChain, type Version } from '../domain/version.js';

export function examplesAreUnreadable({ tool, number }: Pick<Version, 'tool' | 'number'>): ServiceError {
  return new ServiceError(
    'service_unavailable',
    `The examples and checks of ${tool}, version ${number}, were encrypted with another TOOLDROP_VAULT_KEY. ` +
      'Add that key and restart toolDrop, or build the tool again.',
  );
}

/** What quotes a site's rows is encrypted. The rest of a definition outlasts a lost key. */
export class VersionColumns {
  private readonly examples: SealedColumn<'versions', object>;
  private readonly note: SealedColumn<'versions', string>;

  constructor(cipher: Cipher) {
    this.examples = new SealedColumn(cipher, 'versions', 'examples');
    this.note = new SealedColumn(cipher, 'versions', 'note');
  }

  async seal(
    id: string,
    { definition, note, loginId }: Pick<AnyVersion, 'definition'> & Partial<Pick<Version, 'note' | 'loginId'>>,
  ): Promise<Pick<VersionEntity, 'definition' | 'examples' | 'note'>> {
    const { clear, quoting } = isChain(definition)
      ? partsOfChain(definition)
      : partsOfDefinition(definition, { hasLogin: Boolean(loginId) });
    return {
      definition: clear,
      examples: await this.examples.seal(id, quoting),
      note: await this.note.seal(id, note),
    };
  }

  /** One version under a lost key must not make the catalog unreadable. */
  async open({ examples: envelope, ...row }: VersionEntity): Promise<AnyVersion> {
    const examples = await this.examples.openOr(row.id, envelope, undefined);
    const note = (await this.note.openOr(row.id, row.note, undefined)) ?? null;
    const version = { ...row, note, definition: { ...(row.definition as AnyDefinition), ...examples } };
    return envelope && !examples ? { ...version, isUnreadable: true } : version;
  }

  /** For whoever would run it, or make another version of it. */
  async openWhole(row: VersionEntity): Promise<AnyVersion> {
    const version = await this.open(row);
    if (version.isUnreadable) throw examplesAreUnreadable(version);
    return version;
  }
}
