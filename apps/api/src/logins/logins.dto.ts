import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsBoolean, IsObject, IsOptional, IsString, Length, Matches, MaxLength } from 'class-validator';
import { type Login, LOGIN_STATUSES, type LoginStatus } from '#services/domain/login';
import { ANY_OBJECT } from '../http/listing.dto.js';

const SECRET = { writeOnly: true };

class LoginContentsDto {
  @ApiPropertyOptional({ description: 'A label that tells it from other logins. It is not encrypted.' })
  @IsOptional()
  @Matches(/^\P{Cc}*$/u, { message: 'name must not contain control characters' })
  @Length(1, 200)
  @IsString()
  name?: string;

  @ApiPropertyOptional({
    description:
      'For single sign-on, the origin that is given the password. Without it, or with an empty one, the first sign-in finds it.',
  })
  @IsOptional()
  @MaxLength(8000)
  @IsString()
  provider?: string;

  @ApiPropertyOptional(SECRET)
  @IsOptional()
  @Length(1, 1000)
  @IsString()
  username?: string;

  @ApiPropertyOptional(SECRET)
  @IsOptional()
  @Length(1, 1000)
  @IsString()
  password?: string;

  @ApiPropertyOptional({ ...SECRET, description: 'Base 32, or an `otpauth://` address. An empty one removes it.' })
  @IsOptional()
  @MaxLength(2000)
  @IsString()
  totpSecret?: string;

  @ApiPropertyOptional({ ...ANY_OBJECT, ...SECRET, description: 'An API token, or a copied `Cookie` header.' })
  @IsOptional()
  @IsObject()
  headers?: Record<string, unknown>;

  @ApiPropertyOptional({
    ...ANY_OBJECT,
    ...SECRET,
    description: "A browser's session, as Playwright's `storageState`.",
  })
  @IsOptional()
  @IsObject()
  session?: object;
}

export class NewLoginDto extends LoginContentsDto {
  @ApiProperty({ description: 'The sign-in page, or one whose link or button opens the form.' })
  @MaxLength(8000)
  @IsString()
  url!: string;

  @ApiPropertyOptional({ description: "Only you and your apps can use it. Anybody's but an admin's always is." })
  @IsOptional()
  @IsBoolean()
  personal?: boolean;
}

export class LoginChangesDto extends LoginContentsDto {
  @ApiPropertyOptional({ description: 'Another page of the same site.' })
  @IsOptional()
  @MaxLength(8000)
  @IsString()
  url?: string;
}

class LoginProblemDto {
  @ApiProperty({ format: 'date-time' }) at!: string;
  @ApiProperty() detail!: string;
}

export class LoginDto {
  @ApiProperty() id!: string;
  @ApiPropertyOptional() name?: string;
  @ApiPropertyOptional({ description: 'The user name that it signs in with.' }) account?: string;
  @ApiProperty({ description: "Whether it is the caller's alone." }) personal!: boolean;
  @ApiProperty() url!: string;
  @ApiProperty({ description: 'The one origin that it is used for.' }) site!: string;
  @ApiPropertyOptional({ description: 'The one origin that it signs in at: a provider, or `site` itself.' })
  provider?: string;
  @ApiProperty({ enum: ['password', 'session'] }) kind!: 'password' | 'session';
  @ApiProperty({ enum: LOGIN_STATUSES }) status!: LoginStatus;
  @ApiPropertyOptional({ description: 'When and why it failed or stopped.' }) problem?: LoginProblemDto;
  @ApiPropertyOptional({ description: 'The job that waits for a code.' }) job?: string;
  @ApiPropertyOptional() signedInAt?: Date;
  @ApiProperty() createdAt!: Date;
}

export function loginDto({ userId, ...login }: Login): LoginDto {
  return { ...login, personal: userId !== undefined };
}

export class ConnectionDto {
  @ApiProperty() site!: string;
  @ApiProperty({ description: "Where the tools' own login signs in, or else the site." }) url!: string;
  @ApiProperty({ type: [String] }) droplets!: string[];
  @ApiPropertyOptional({ description: 'The personal login that your calls use.' }) login?: string;
}

export class VaultDto {
  @ApiProperty({ description: 'Names the key that encrypts.' }) keyId!: string;
  @ApiPropertyOptional({ description: 'Where the keys are read, unless the environment holds them.' }) keyFile?: string;
}

export class RotatedDto extends VaultDto {
  @ApiProperty() reencrypted!: number;
  @ApiProperty({ description: 'Values that none of the keys opens.' }) unreadable!: number;
}
