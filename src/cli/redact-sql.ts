import { tokenize } from '../sql/lexer.js';

/** The statement with `?` for each string and number, and no comments. It need not be valid. */
export function redactSql(sql: string): string {
  return tokenize(sql)
    .map(({ kind, start, end }, index, tokens) => {
      const gap = index > 0 && tokens[index - 1]?.end !== start ? ' ' : '';
      // A comment that is never closed comes as one token.
      const isHidden = kind === 'string' || kind === 'number' || sql.startsWith('/*', start);
      return gap + (isHidden ? '?' : sql.slice(start, end));
    })
    .join('');
}
