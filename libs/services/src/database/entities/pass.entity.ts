import { Column, Entity, PrimaryColumn } from 'typeorm';
import { UserColumn } from './user.entities.js';

/** What stands in for a person's key in a browser: a one-time link, or the session that it opens. */
@Entity('passes')
export class PassEntity {
  @PrimaryColumn('text', { name: 'token_hash' })
  tokenHash!: string;

  @Column('text')
  kind!: 'link' | 'invitation' | 'session';

  @UserColumn()
  userId!: string;

  @Column('timestamptz', { name: 'expires_at' })
  expiresAt!: Date;

  /** Of a link, and of the session that it opens: the session that made the link, if no key did. */
  @Column('text', { name: 'maker_hash', nullable: true })
  makerHash!: string | null;
}
