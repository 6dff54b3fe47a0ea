import { Column, CreateDateColumn, Entity, ForeignKey, Index, PrimaryColumn } from 'typeorm';
import type { Grant } from '../../domain/policy.js';
import { ClientEntity } from './access.entities.js';

/** What a program said of itself by RFC 7591. It opens nothing. */
@Entity('oauth_registrations')
export class OAuthRegistrationEntity {
  @PrimaryColumn('uuid')
  id!: string;

  @Column('text')
  name!: string;

  @Column('text', { name: 'redirect_uris', array: true })
  redirectUris!: string[];

  @Column('boolean', { name: 'was_approved', default: false })
  wasApproved!: boolean;

  @CreateDateColumn({ type: 'timestamptz', name: 'created_at' })
  createdAt!: Date;
}

/** An authorization request that waits for a person. */
@Entity('oauth_requests')
export class OAuthRequestEntity {
  @PrimaryColumn('uuid')
  id!: string;

  /** A registration's id, or the address of a client metadata document. */
  @Column('text', { name: 'oauth_client_id' })
  oauthClientId!: string;

  @Column('text')
  name!: string;

  @Column('text', { array: true })
  grants!: Grant[];

  /** By which it reached toolDrop: the issuer, and with `/mcp` the audience. */
  @Column('text')
  origin!: string;

  @Column('text', { name: 'redirect_uri' })
  redirectUri!: string;

  @Column('text', { name: 'code_challenge' })
  codeChallenge!: string;

  @Column('text', { nullable: true })
  state!: string | null;

  @Column('timestamptz', { name: 'expires_at' })
  expiresAt!: Date;
}

/** Marks an app as one that was approved by OAuth. */
@Entity('oauth_apps')
export class OAuthAppEntity {
  @PrimaryColumn('uuid', { name: 'client_id' })
  @ForeignKey(() => ClientEntity, { name: 'oauth_apps_client_id_fkey', onDelete: 'CASCADE' })
  clientId!: string;

  @Column('text', { name: 'oauth_client_id' })
  oauthClientId!: string;
}

@Entity('oauth_tokens')
export class OAuthTokenEntity {
  @PrimaryColumn('text', { name: 'token_hash' })
  tokenHash!: string;

  @Column('text')
  kind!: 'code' | 'access' | 'refresh';

  @Column('uuid', { name: 'client_id' })
  @ForeignKey(() => OAuthAppEntity, { name: 'oauth_tokens_client_id_fkey', onDelete: 'CASCADE' })
  @Index('oauth_tokens_client_id_idx')
  clientId!: string;

  /** The only one at which it counts. */
  @Column('text')
  origin!: string;

  /** Of a code, like `codeChallenge`. */
  @Column('text', { name: 'redirect_uri', nullable: true })
  redirectUri!: string | null;

  @Column('text', { name: 'code_challenge', nullable: true })
  codeChallenge!: string | null;

  @Column('timestamptz', { name: 'expires_at' })
  expiresAt!: Date;

  /** A spent one is kept, since its second use shows that it has been copied. */
  @Column('timestamptz', { name: 'spent_at', nullable: true })
  spentAt!: Date | null;
}

export const OAUTH_ENTITIES = [OAuthRegistrationEntity, OAuthRequestEntity, OAuthAppEntity, OAuthTokenEntity];
