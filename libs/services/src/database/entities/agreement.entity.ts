import { Column, Entity, PrimaryColumn } from 'typeorm';

/** It has no foreign key: it outlasts its tool or watch, so that an export can tell that one was deleted. */
@Entity('agreements')
export class AgreementEntity {
  /** A file's, in a folder of tools. */
  @PrimaryColumn('text')
  path!: string;

  /** An envelope of the `Cipher` with an `Agreement`, or for `sites.json` with the `Bindings`. */
  @Column('bytea')
  contents!: Buffer;
}
