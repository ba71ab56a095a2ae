import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { queryText } from '../../src/db/pg-session.js';
import { guardPlain } from '../../src/guard/plain.js';
import { CASES, CONFIG_FILE, startShop } from '../guard/fixture/shop.js';
import { runCli } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

const shop = await startShop();
after(() => shop.stop());
const url = shop.server.url();
const withConfig = (text: string, ...args: string[]) => runCli(args, { cwd: scratchFolder({ 'askgate.yaml': text }) });

test("schema shows a role's tables, and with --why the reason for each thing left out", async () => {
  const { stdout } = await runCli(['schema', url, '--config', CONFIG_FILE, '--role', 'guard_analyst', '--why']);
  const [seen = '', why = ''] = stdout.split('Left out:');
  assert.match(seen, /customers/);
  assert.doesNotMatch(seen, /ssn|payroll|token|my_regions/);
  assert.match(why, /shop.payroll: roles.guard_analyst.hide has shop.payroll/);
  assert.match(why, /shop.tickets.token: the role has no SELECT grant/);
  assert.match(why, /shop.pay_xml: it calls query_to_xml/);
});

test('check gives the line, the cause and the nearest name of every problem', async () => {
  const config = `roles:
  guard_analist: {}
  guard_analyst:
    hide:
      - shop.payroll
      - shop.customers.snn
    mask:
      shop.products.price: "'***'"
    rows:
      shop.orders: total
      shop.notes: id IN (SELECT id FROM ungranted)
tables:
  shop.order: { skip: true }
  shop.orders:
    filter: deleted_at IS NULL
    values: { statos: { 0: open } }
    joins: { customer_id: shop.customers.idd }
glossary:
  revenue: sum(shop.orders.totl)
verified:
  - question: prices
    sql: SELECT prize FROM shop.products
`;
  const { code, stderr } = await withConfig(config, 'check', url);
  assert.equal(code, 1);
  for (const problem of [
    /:2: .*role "guard_analist" does not exist; did you mean "guard_analyst"/,
    /:6: .*did you mean "ssn"/,
    /:8: .*invalid input syntax for type numeric/,
    /:10: .*must be type boolean/,
    /:11: .*reads shop.ungranted, on which role "guard_analyst" lacks SELECT/,
    /:13: .*did you mean "shop.orders"/,
    /:15: .*"deleted_at" does not exist/,
    /:16: .*did you mean "status"/,
    /:17: .*did you mean "id"/,
    /:19: .*did you mean "total"/,
    /:22: .*did you mean "price"/,
  ]) {
    assert.match(stderr, problem);
  }
});

test('check without a database finds malformed names and SQL, and missing files', async () => {
  const config = 'roles:\n  a:\n    hide: [payroll]\n    rows: { shop.orders: id = }\ntls: { cert: a.pem, key: b.pem }';
  const { code, stderr } = await withConfig(config, 'check');
  assert.equal(code, 1);
  for (const problem of [/:3: .*not of the form/, /:4: .*syntax error/, /:5: tls.cert/]) assert.match(stderr, problem);
});

test('the script of --grants closes the direct way, and every allowed query still runs', async () => {
  const { code, stdout, stderr } = await runCli(['check', url, '--config', CONFIG_FILE, '--grants']);
  assert.equal(code, 0);
  assert.match(stderr, /cannot use view shop.customer_export/);
  assert.match(stdout, /Only askgate enforces the mask on shop.customers.email/);
  await shop.admin(stdout);

  for (const sql of ['SELECT ssn FROM customers', 'TABLE payroll', 'TABLE pay_top', 'SELECT ip FROM events_2024']) {
    await assert.rejects(shop.client.query(sql), { code: '42501' });
  }
  const access = await shop.access();
  for (const { sql, rowCount } of CASES.filter(({ expect }) => expect === 'allow')) {
    assert.equal((await queryText(shop.client, guardPlain(sql, access).sql)).rows.length, rowCount, sql);
  }
});
