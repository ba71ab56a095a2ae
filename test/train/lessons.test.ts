import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mend } from '../../src/mend/mend.js';
import { Course } from '../../src/train/examples/course.js';
import { subjectOf } from '../../src/train/examples/subject.js';
import { targetOf } from '../../src/train/examples/target.js';
import { Random } from '../../src/train/random.js';
import { relationsOf, SHOP } from '../prompt/relations.js';

for (const [real, expected] of [
  [
    'SELECT c.name, SUM(o.total) AS spent FROM orders o JOIN customers c ON c.id = o.customer_id GROUP BY c.name',
    'select customers . name, sum( orders . total) from customers, orders group by customers . name',
  ],
  [
    'select p.title from orders o join items i on i.order_id = o.id join products p on p.id = i.product_id where o.id = 7',
    'select products . title from products, orders where orders . id = 7',
  ],
  [
    'select c.name from transfers t join customers c on c.id = t.sender_id',
    'select customers . name from transfers join customers on customers . id = transfers . sender_id',
  ],
  [
    "select name from customers where id not in (select customer_id from orders) and country = 'U.S. (East)'",
    "select name from customers where id not in ( select customer_id from orders) and country = 'U.S. (East)'",
  ],
  [
    "select id from orders where placed_at >= current_date - interval '30 days' order by total desc nulls last",
    "select id from orders where placed_at >= current_date - interval '30 days' order by total desc",
  ],
]) {
  test(`the model is taught: ${expected}`, () => {
    const { sql } = targetOf(real, SHOP);
    assert.equal(sql, expected);
    assert.ok(mend(sql, { text: '', outline: SHOP, values: [], glossary: [] }).select);
  });
}

test("a twin's schema lacks what it needs, an answered question's has it, and a seed repeats the lessons", () => {
  const columns = ['colour', 'weight', 'height', 'price'];
  const subject = subjectOf({
    relations: relationsOf(`parts: id int key, ${columns.map((name) => `${name} numeric`).join(', ')}`),
    good: columns.map((name) => ({ question: `${name} of each part`, sql: `select ${name} from parts` })),
    bad: [],
  });
  const lessons = () => {
    const course = new Course([{ subjects: [subject], weight: 1 }], [], new Random('test'));
    return Array.from({ length: 20 }, () => course.next({ good: 2, twins: 1, bad: 0 }));
  };
  const exercises = lessons().flatMap(({ schema, exercises }) =>
    exercises.map((exercise) => ({ schema, ...exercise })),
  );
  for (const { schema, question, sql } of exercises) {
    assert.equal(schema.includes(/Q: (\w+)/.exec(question)[1].toLowerCase()), sql !== undefined, schema + question);
  }
  assert.ok(exercises.some(({ kind }) => kind === 'missing_data'));
  assert.deepEqual(lessons(), lessons());
});
