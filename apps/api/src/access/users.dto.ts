import { ApiProperty, PartialType } from '@nestjs/swagger';
import { ArrayUnique, IsArray, IsIn, Matches, MaxLength } from 'class-validator';
import { OPERATOR_ID, type Role, ROLES } from '#services/domain/policy';
import { isInvited, type User, type UserDetails } from '#services/access/user.repository';
import type { KeyedUser } from '#services/accounts/users.service';
import { IsPlainLine, NAMES_OR_ALL, ReachDto, reachOf } from './access.dto.js';

export class NewUserDto extends ReachDto {
  @ApiProperty()
  @IsPlainLine(200)
  name!: string;

  @ApiProperty({ format: 'email' })
  @Matches(/^[^\s@\p{C}]+@[^\s@\p{C}]+$/u, { message: 'email must be an email address' })
  @MaxLength(254)
  email!: string;

  @ApiProperty({ enum: ROLES, isArray: true, description: 'Each implies `member`.' })
  @ArrayUnique()
  @IsIn(ROLES, { each: true })
  @IsArray()
  roles!: Role[];
}

export class UserChangesDto extends PartialType(NewUserDto, { skipNullProperties: false }) {}

export class UserNameDto {
  @ApiProperty() id!: string;
  @ApiProperty() name!: string;
}

export class UserDto extends UserNameDto {
  @ApiProperty({ description: "The operator's is empty until it is set." }) email!: string;
  @ApiProperty({ enum: ROLES, isArray: true }) roles!: Role[];
  @ApiProperty(NAMES_OR_ALL) droplets!: string[] | 'all';
  @ApiProperty(NAMES_OR_ALL) tools!: string[] | 'all';
  @ApiProperty({ type: [String], description: 'The shared logins that they were given.' }) logins!: string[];
  @ApiProperty({ description: "The first admin, who holds the operator's key." }) isOperator!: boolean;
  @ApiProperty({ description: 'From a restore until an admin confirms them.' }) isPaused!: boolean;
  @ApiProperty({ description: 'They have yet to accept their invitation, or to sign in through the provider.' })
  isInvited!: boolean;
  @ApiProperty({ description: "Their provider's groups set their roles at each sign-in." }) hasGroupRoles!: boolean;
  @ApiProperty() createdAt!: Date;
}

export class MeDto extends UserDto {
  @ApiProperty({ description: 'Whether there is nobody but the operator.' }) isAlone!: boolean;
}

export class KeyedUserDto extends UserDto {
  @ApiProperty({ description: 'Shown this once.' }) key!: string;
}

export function detailsOf({ name, email, roles, ...reach }: UserChangesDto): Partial<UserDetails> {
  return { name, email, roles, ...reachOf(reach) };
}

export function userDto(user: User): UserDto {
  const { id, name, email, roles, droplets, tools, logins, isPaused, hasGroupRoles, createdAt } = user;
  const status = { isOperator: id === OPERATOR_ID, isPaused, isInvited: isInvited(user), hasGroupRoles };
  const reach = { droplets: droplets ?? 'all', tools: tools ?? 'all', logins } as const;
  return { id, name, email: email ?? '', roles, ...reach, ...status, createdAt };
}

export function keyedUserDto({ user, key }: KeyedUser): KeyedUserDto {
  return { ...userDto(user), key };
}
