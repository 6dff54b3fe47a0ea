import { IsIn } from 'class-validator';

/** Refuses a field that toolDrop knows but cannot honour. Ignoring it would do something else than was asked. */
export function NotSupportedYet(instead: string): PropertyDecorator {
  return IsIn([undefined], { message: `$property is not supported yet: ${instead}` });
}
