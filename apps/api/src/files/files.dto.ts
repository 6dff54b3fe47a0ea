import { ApiProperty, ApiPropertyOptional } from '@nestjs/swagger';
import { IsOptional, IsString, Length } from 'class-validator';

export class NewFileQuery {
  @ApiProperty()
  @Length(1, 240)
  @IsString()
  name!: string;

  @ApiPropertyOptional({ description: 'By default that of the name.' })
  @IsOptional()
  @IsString()
  mediaType?: string;
}

export class FileDto {
  @ApiProperty()
  name!: string;

  @ApiProperty()
  mediaType!: string;

  @ApiProperty({ description: 'In bytes.' })
  size!: number;

  @ApiProperty()
  sha256!: string;

  @ApiProperty({ description: 'A path of this API.' })
  url!: string;
}
