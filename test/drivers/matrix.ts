// Real drivers, through the proxy and the built-in model, on two versions of Postgres: npm run test:drivers
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { startEngine } from '../../src/engine/start.js';
import { log } from '../../src/observe/log.js';
import { certificate } from '../support/certificate.js';
import { testChannelBinding } from './channel-binding.js';
import { type Driver, DRIVERS, runClient } from './drivers.js';
import { testPgbouncer } from './pgbouncer.js';
import { assertSteps, linesOf, openShop, type Shop } from './shop.js';

log.level = process.env.ASKGATE_LOG || 'error';

function testDriver(shop: Shop, driver: Driver): void {
  const { direct, answering, refusing } = shop.ports;

  test(`${driver.name} gets the rows that Postgres gives for the SQL`, () =>
    shop.assertAnswers(driver, 'analyst', answering));

  test(`${driver.name} gets masked rows as a guarded role`, () => shop.assertAnswers(driver, 'support', answering));

  test(`${driver.name} gets each refusal as QA001, and goes on`, async () => {
    const run = await runClient(driver, 'ask', shop.login('analyst', refusing));
    assertSteps(run, { plain: shop.rows.analyst.plain, fetch: 'error 34000' }, 'error QA001');
  });

  test(`${driver.name} browses as a guarded role, and sees what Postgres shows`, async () => {
    const browse = (port: number) => runClient(driver, 'browse', shop.login('support', port));
    const [proxied, expected] = await Promise.all([browse(answering), browse(direct)]);
    assert.equal(proxied.errors + expected.errors, '');
    assert.notEqual(expected.steps.size, 0);
    assert.deepEqual(proxied.steps, expected.steps);
  });
}

const engine = await startEngine();
const [ofServer, ofProxy] = [await certificate('server'), await certificate('proxy')];
const tls = { settings: { ssl: 'on' }, files: { 'server.crt': ofServer.pem.cert, 'server.key': ofServer.pem.private } };
// The packaged Postgres, and the one in ASKGATE_TEST_PG_BIN.
const shops = [await openShop(engine, { ...tls, binFolder: undefined }), await openShop(engine, tls)];
const versionOf = (shop: Shop) => linesOf(shop.login('analyst', shop.ports.direct), 'SHOW server_version');
const versions = await Promise.all(shops.map(versionOf));
after(() => Promise.all([engine.close(), ...shops.map((shop) => shop.close())]));

for (const [index, shop] of shops.entries()) {
  describe(`Postgres ${versions[index]}`, () => {
    for (const driver of DRIVERS) testDriver(shop, driver);
    testChannelBinding(shop, ofServer, ofProxy);
    testPgbouncer(shop);
  });
}
