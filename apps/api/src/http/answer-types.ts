// For answers.gen.ts, by which the compiler holds each route to the OpenAPI document.
import type { StreamableFile } from '@nestjs/common';
import type { Json, JsonObject } from '#recipes';

/** A value as its JSON is read again. */
type Sent<Value> = Value extends Json
  ? Value
  : Value extends Date | StreamableFile
    ? string
    : Value extends readonly (infer Item)[]
      ? Sent<Item>[]
      : Value extends object
        ? Members<Value>
        : Value;

type Members<Value> = [keyof Value] extends [never] ? JsonObject : { [Key in keyof Value]: Sent<Value[Key]> };

/** A method that returns nothing has no body, or writes it itself. */
export type AnswerOf<Method extends (...parameters: never[]) => unknown> = Sent<
  Exclude<Awaited<ReturnType<Method>>, void>
>;

export type Fits<Answer extends Described, Described> = Answer;
