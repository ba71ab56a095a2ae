import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inferJoins } from '../../src/link/joins.js';
import { relationsOf } from '../prompt/relations.js';

const joinsOf = (schema) =>
  inferJoins(relationsOf(schema)).map(
    ({ from, column, to, toColumn }) => `${from.name}.${column} ${to.schema}.${to.name}.${toColumn}`,
  );

test('a column named for a table refers to its key', () => {
  assert.deepEqual(
    joinsOf(
      'people: id int key\nCategories: id int key\nposts: id int key, person_id int, categoryId int, approving_person_id int',
    ),
    [
      'posts.person_id public.people.id',
      'posts.categoryId public.Categories.id',
      'posts.approving_person_id public.people.id',
    ],
  );
});

test('a shared id name refers to the table that has it as its key', () => {
  assert.deepEqual(joinsOf('cust: cust_no int key\nord: ord_no int key, cust_no int'), [
    'ord.cust_no public.cust.cust_no',
  ]);
});

test('the own schema wins, and a tie infers nothing', () => {
  assert.deepEqual(joinsOf('a.users: id int key\nb.users: id int key\nb.posts: user_id int\nc.likes: user_id int'), [
    'posts.user_id b.users.id',
  ]);
});

test('another type, another system and a polymorphic reference infer nothing', () => {
  assert.deepEqual(
    joinsOf('users: id int key\na: user_id uuid\nb: external_user_id int\nc: user_id int, user_type text'),
    [],
  );
});

test('a bare id refers to nothing', () => {
  assert.deepEqual(joinsOf('_: id int key\nusers: id int key'), []);
});
