import { PURE_FUNCTIONS, wordSet } from '../../sql/functions.js';
import { depthChange, tokenize, type Token } from '../../sql/lexer.js';
import { withoutPartialCharacter } from './ending.js';

const KEYWORDS = `
  select distinct on as from join inner left right full outer cross natural lateral using where group by having order
  asc desc nulls first last limit offset fetch next only with recursive ties union intersect except all values
  and or not in is isnull notnull null true false between like ilike similar to escape exists any some
  case when then else end cast coalesce nullif greatest least trim leading trailing both for array row collate
  filter within over partition window rows range preceding following unbounded current rollup cube grouping sets ordinality
  current_date current_time current_timestamp localtime localtimestamp at zone without
  year quarter month week day hour minute second epoch dow isodow doy isoyear decade century milliseconds
  int integer smallint bigint decimal real float double precision boolean varchar char json jsonb uuid inet`;

/** Functions that no question needs, whose names are just what the model invents for a column. */
const NOUNS = wordSet('name area box center circle family format host network path point polygon radius scale');

const SQL_WORDS = [...wordSet(KEYWORDS), ...PURE_FUNCTIONS].filter((word) => !NOUNS.has(word));

/** A table's alias is used before FROM defines it. */
const SHORT_ALIAS = /^[a-z][a-z\d]?$/;

/** The words that a query on one schema may use. A column may follow any table, since mending finds its owner. */
export class Names {
  private readonly names: string[];

  constructor(schema: string) {
    const words = tokenize(schema).filter(({ kind }) => kind === 'word');
    this.names = [...new Set(words.map(({ text }) => text))];
  }

  /** Whether `sql`, which is allowed so far, may go on to be `longer`. */
  allows(sql: string, longer: string): boolean {
    const text = withoutPartialCharacter(longer);
    const checked = withoutPartialCharacter(sql).length;
    const tokens = tokenize(text);
    const defined = definedNames(tokens);
    return tokens.every((token, at) => {
      if (token.end < checked || !isName(token)) return true;
      const word = spellingOf(token);
      const fits = (known: string) => (token.end === text.length ? known.startsWith(word) : known === word);
      if (this.names.some(fits) || defined.some(fits)) return true;
      return tokens[at - 1]?.text !== '.' && (this.isShortAlias(tokens, at) || SQL_WORDS.some(fits));
    });
  }

  /** It follows its table or qualifies a column. Anywhere else it would be a way round the rule. */
  private isShortAlias(tokens: readonly Token[], at: number): boolean {
    if (!SHORT_ALIAS.test(tokens[at]!.text)) return false;
    const previous = tokens[at - 1]?.text ?? '';
    return (tokens[at + 1]?.text ?? '.') === '.' || previous === ')' || this.names.includes(previous);
  }
}

function isName({ kind }: Token): boolean {
  return kind === 'word' || kind === 'name';
}

function spellingOf({ text }: Token): string {
  return text.replaceAll('"', '');
}

/** Aliases and the names of WITH's queries, with the lists of columns after them. */
function definedNames(tokens: readonly Token[]): string[] {
  const defined: string[] = [];
  let depth = 0;
  let withDepth: number | undefined;
  let isInList = false;
  tokens.forEach((token, at) => {
    const previous = tokens[at - 1]?.text;
    depth += depthChange(token);
    if (depthChange(token) !== 0) isInList = token.text === '(' && defined.length > 0 && previous === defined.at(-1);
    if (token.text === 'select' && depth === withDepth) withDepth = undefined;
    const isDefinition = isInList || depth === withDepth || previous === 'as';
    if (isDefinition && isName(token) && token.text !== 'as') defined.push(spellingOf(token));
    if (token.text === 'with' && (at === 0 || previous === '(')) withDepth ??= depth;
  });
  return defined;
}
