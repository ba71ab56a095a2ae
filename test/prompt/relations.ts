import { withInferredJoins } from '../../src/link/joins.js';
import { outlineOf } from '../../src/prompt/outline.js';

/**
 * Relations from lines such as `shop.orders: id int key, buyer int >customers, total numeric "in euros"`.
 * `key` marks the primary key, `>table` a foreign key to that table's, and `!` a column that is never NULL.
 */
export function relationsOf(text) {
  const tables = text
    .trim()
    .split('\n')
    .map((line, oid) => {
      const [, schema = 'public', name, rest] = /^\s*(?:(\w+)\.)?([^:]+): (.*)$/.exec(line);
      const columns = [
        ...rest.matchAll(
          /([^,]+?) (int|numeric|text|bool|date|timestamp|json|uuid)(!)?( key)?(?: >(\w+))?(?: "([^"]*)")?(?:, |$)/g,
        ),
      ];
      return { oid, schema, name, columns };
    });
  const keyOf = ({ columns }) => columns.filter((column) => column[4]).map((column) => column[1]);
  return tables.map((table) => ({
    ...table,
    kind: 'table',
    comment: null,
    columns: table.columns.map(([, name, family, notNull, key, , comment = null]) => ({
      name,
      type: family,
      family,
      notNull: Boolean(notNull ?? key),
      comment,
      labels: null,
    })),
    primaryKey: keyOf(table),
    uniqueKeys: [],
    foreignKeys: table.columns.flatMap(([, name, , , , to]) => {
      const parent = tables.find((other) => other.name === to);
      return parent ? [{ columns: [name], to: parent.oid, toColumns: keyOf(parent) }] : [];
    }),
  }));
}

export function outlineFrom(text, searchPath = ['public']) {
  return outlineOf(withInferredJoins(relationsOf(text)), searchPath);
}

export const SHOP = outlineFrom(`
  customers: id int key, name text, country text, zip text
  orders: id int key, customer_id int >customers, status int, total numeric, placed_at timestamp
  items: id int key, order_id int >orders, product_id int >products, quantity int, returned int
  products: id int key, title text, price numeric!
  transfers: id int key, sender_id int >customers, recipient_id int >customers, amount numeric
  holidays: day date key, label text`);
