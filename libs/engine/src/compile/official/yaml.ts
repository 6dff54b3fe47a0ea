import { Composer, type CST, LineCounter, Parser, Lexer } from 'yaml';
import type { Json } from '#recipes';

const MAX_ALIASES = 10_000;
const MAX_DEPTH = 256;

type Place = number | number[] | { offset: number };

/** The library's own `parse` goes on after an error, which takes a minute for a megabyte of them. This stops. */
export function parseYaml(text: string): Json {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const composer = new Composer({ uniqueKeys: false, merge: true, logLevel: 'error' });
  let fault: Error | undefined;
  const onError = (place: Place, _code: string, message: string, isWarning?: boolean): void => {
    if (isWarning) return;
    const { line, col } = lines.linePos(
      typeof place === 'number' ? place : 'offset' in place ? place.offset : place[0]!,
    );
    throw (fault ??= new Error(`${message} at line ${line}, column ${col}`));
  };
  Object.assign(composer, { onError });

  const [document, another] = composer.compose(tokensOf(text, lines, onError), true, text.length);
  if (another) throw new Error('it holds several documents');
  const [error] = document!.errors;
  if (error) onError(error.pos, error.code, error.message);
  return document!.toJS({ maxAliasCount: MAX_ALIASES }) as Json;
}

function* tokensOf(
  text: string,
  lines: LineCounter,
  onError: (place: Place, code: string, message: string) => void,
): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      if (token.type === 'error') onError(token, 'UNEXPECTED_TOKEN', token.message);
      yield token;
    }
    if (parser.stack.length > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} levels deep`);
  }
  yield* parser.end();
}
