/** Without the members that are undefined, so that it compares equal to what a file or the database gives back. */
export function asJson<Value extends object>(value: Value): Value {
  return JSON.parse(JSON.stringify(value)) as Value;
}
