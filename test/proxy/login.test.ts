import assert from 'node:assert/strict';
import { once } from 'node:events';
import { type AddressInfo, connect as connectSocket, createServer, type Socket } from 'node:net';
import { after, test, type TestContext } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { connect as connectTls, TLSSocket } from 'node:tls';
import pg from 'pg';
import { log } from '../../src/observe/log.js';
import { readBytes, readMessage } from '../../src/proxy/login/sockets.js';
import { Backend, cstring, encode, Frontend, int32, messageOf } from '../../src/wire/message.js';
import { openingPacket, SSL_REQUEST } from '../../src/wire/opening.js';
import { certificate } from '../support/certificate.js';
import { runSql, startPostgres } from '../support/postgres.js';
import { scratchFolder } from '../support/scratch.js';
import { ask, proxyFor, sendAndRead, valuesOf } from './support/harness.js';
import { cancelPacket, query, startupPacket } from './support/raw-client.js';

const [ofServer, ofProxy] = [await certificate('server'), await certificate('proxy')];
const postgres = await startPostgres({
  settings: { ssl: 'on', unix_socket_directories: '.' },
  files: { 'server.crt': ofServer.pem.cert, 'server.key': ofServer.pem.private },
  hba: [
    'host all trusted all trust',
    'host all old all md5',
    'host all plain all password',
    'local all all scram-sha-256',
  ],
});
after(() => postgres.stop());
await runSql(
  postgres.url(),
  `CREATE ROLE trusted LOGIN; CREATE ROLE plain LOGIN PASSWORD 'secret';
   SET password_encryption = md5; CREATE ROLE old LOGIN PASSWORD 'secret'`,
);

const upstream = (parameters: string, host = 'localhost') => `postgres://${host}:${postgres.port}?${parameters}`;
const BINDS_CHANNEL = { ssl: { rejectUnauthorized: false }, enableChannelBinding: true };
const PLAIN_STARTUP = { user: 'plain', database: 'postgres' };
const PASSWORD = encode(messageOf(Frontend.Password, cstring('secret')));

async function start(t: TestContext, config: object = {}, limits = {}) {
  const proxy = await proxyFor(postgres, { config, limits });
  t.after(() => proxy.stop());
  return proxy;
}

/** Whether the proxy's connection to the server has TLS. */
async function upstreamHasTls(client: pg.Client): Promise<unknown> {
  return (await valuesOf(client, ask('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()')))[0]![0];
}

async function readUntilReady(socket: Socket) {
  const messages = [await readMessage(socket)];
  while (messages.at(-1)!.type !== Backend.ReadyForQuery) messages.push(await readMessage(socket));
  return messages;
}

for (const auth of ['relay', 'password']) {
  test(`auth: ${auth} logs in by SCRAM, md5 and password, and passes on a refusal`, async (t) => {
    const proxy = await start(t, { auth });
    for (const login of [{}, { user: 'old', password: 'secret' }, { user: 'plain', password: 'secret' }]) {
      assert.equal(await upstreamHasTls(await proxy.connect(login)), true);
      await assert.rejects(proxy.connect({ ...login, password: 'wrong' }), { code: '28P01' });
    }
    await assert.rejects(proxy.connect({ database: 'missing' }), { code: '3D000' });
  });

  test(`auth: ${auth} refuses a login without a challenge, and says why`, async (t) => {
    const proxy = await start(t, { auth });
    await assert.rejects(proxy.connect({ user: 'trusted' }), { code: '28000', detail: /anyone in as anyone/ });
  });
}

test('channel binding works with a plain upstream, the same certificate, or auth: password', async (t) => {
  const warned = t.mock.method(log, 'warn', () => {});
  for (const [config, hasTls] of [
    [{ tls: ofProxy.files, upstream: upstream('sslmode=disable') }, false],
    [{ tls: ofServer.files }, true],
    [{ tls: ofProxy.files, auth: 'password' }, true],
  ] as const) {
    const proxy = await start(t, config);
    assert.equal(await upstreamHasTls(await proxy.connect({}, BINDS_CHANNEL)), hasTls);
  }
  assert.equal(warned.mock.callCount(), 0);
});

test('channel binding across two certificates is explained at start and at login', async (t) => {
  const warned = t.mock.method(log, 'warn', () => {});
  const proxy = await start(t, { tls: ofProxy.files });
  assert.match(String(warned.mock.calls[0]?.arguments[0]), /different certificates.*auth: password/);
  await assert.rejects(proxy.connect({}, BINDS_CHANNEL), { code: '28000', hint: /auth: password/ });
  await proxy.connect({}, { ...BINDS_CHANNEL, enableChannelBinding: false });
});

test('a client without TLS is not offered channel binding', async (t) => {
  const socket = connectSocket((await start(t)).port, '127.0.0.1');
  socket.write(startupPacket({ user: 'postgres' }));
  assert.equal((await readMessage(socket)).body.subarray(4).toString(), 'SCRAM-SHA-256\0\0');
  socket.destroy();
});

test("the server's certificate is verified as sslmode says", async (t) => {
  const connectWith = async (...url: [string, string?]) => (await start(t, { upstream: upstream(...url) })).connect();
  const [right, wrong] = [`sslrootcert=${ofServer.files.cert}`, `sslrootcert=${ofProxy.files.cert}`];
  await connectWith(`sslmode=verify-full&${right}`);
  await connectWith(`sslmode=verify-ca&${right}`, '127.0.0.1');
  await connectWith('sslmode=require');
  await assert.rejects(connectWith(`sslmode=verify-full&${right}`, '127.0.0.1'), {
    code: '08001',
    message: /altnames/,
  });
  for (const parameters of ['sslmode=verify-full', `sslmode=verify-ca&${wrong}`, `sslmode=require&${wrong}`]) {
    await assert.rejects(connectWith(parameters), { code: '08001', message: /self-signed/ });
  }
});

test("the server's host name is sent by SNI, and an address is not", async (t) => {
  const names = new Set<unknown>();
  const server = createServer(async (socket) => {
    await readBytes(socket, SSL_REQUEST.length);
    socket.write('S');
    const secure = new TLSSocket(socket, { isServer: true, cert: ofServer.pem.cert, key: ofServer.pem.private });
    secure.on('error', () => {}).on('secure', () => names.add(secure.servername) && secure.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  for (const host of ['localhost', '127.0.0.1']) {
    const url = `postgres://${host}:${(server.address() as AddressInfo).port}?sslmode=require`;
    await assert.rejects((await start(t, { upstream: url })).connect());
  }
  assert.deepEqual([...names], ['localhost', false]);
});

test('beyond loopback the proxy needs a certificate, and its clients need TLS', async (t) => {
  await assert.rejects(start(t, { listen: '0.0.0.0:0' }), /without TLS/);
  await assert.rejects(start(t, { tls: { ...ofProxy.files, key: ofServer.files.key } }), /could not load the TLS/);
  const proxy = await start(t, { listen: '0.0.0.0:0', tls: ofServer.files });
  await assert.rejects(proxy.connect(), { code: '28000', message: /requires TLS/ });
  await proxy.connect({}, BINDS_CHANNEL);
  assert.equal(await sendAndRead(proxy.port, cancelPacket(Buffer.alloc(8))), '');
});

test('direct TLS works with the right ALPN protocol, and a reload renews the certificate', async (t) => {
  const proxy = await start(t, { tls: ofServer.files });
  proxy.reload({ tls: ofProxy.files });
  const open = (ALPNProtocols?: string[]) => {
    const socket = connectTls({
      host: '127.0.0.1',
      port: proxy.port,
      servername: 'localhost',
      ca: ofProxy.pem.cert,
      ALPNProtocols,
    });
    socket.write(Buffer.concat([startupPacket(PLAIN_STARTUP), PASSWORD]));
    return socket;
  };
  assert.equal((await readUntilReady(open(['postgresql']))).at(-1)!.body.toString(), 'I');
  assert.match((await readMessage(open())).body.toString(), /ALPN/);
});

test('both legs can be Unix sockets', async (t) => {
  const folder = scratchFolder();
  const [{ data_directory }] = (await runSql(postgres.url(), 'SHOW data_directory')) as [{ data_directory: string }];
  await start(t, { listen: `${folder}:6000`, upstream: `${data_directory}:${postgres.port}` });
  const client = new pg.Client({ host: folder, port: 6000, user: 'postgres', password: postgres.password });
  await client.connect();
  assert.deepEqual(await valuesOf(client, ask('SELECT inet_client_addr()')), [[null]]);
  await client.end();
});

test('a login may come a byte at a time, after GSS and TLS were declined', async (t) => {
  const socket = connectSocket((await start(t)).port, '127.0.0.1').setNoDelay(true);
  for (const request of [openingPacket(int32(80877104)), SSL_REQUEST]) {
    socket.write(request);
    assert.equal((await readBytes(socket, 1)).toString(), 'N');
  }
  for (const byte of Buffer.concat([startupPacket(PLAIN_STARTUP), PASSWORD, encode(query(ask('SELECT 1')))])) {
    socket.write(Buffer.of(byte));
    await nextTurn();
  }
  await readUntilReady(socket);
  assert.ok((await readUntilReady(socket)).some(({ type }) => type === Backend.DataRow));
});

test("protocol 3.2 is the server's to accept or decline, and its cancel key stops the model", async (t) => {
  const proxy = await start(t);
  const socket = connectSocket(proxy.port, '127.0.0.1');
  socket.write(Buffer.concat([startupPacket(PLAIN_STARTUP, 2), PASSWORD]));
  const welcome = await readUntilReady(socket);
  const key = welcome.find(({ type }) => type === Backend.BackendKeyData)!.body;
  assert.equal(key.length, welcome[0]!.type === Backend.NegotiateProtocolVersion ? 8 : 36);
  socket.write(encode(query("ASK 'hang'")));
  await proxy.asker.hanging();
  await sendAndRead(proxy.port, cancelPacket(key));
  assert.match((await readMessage(socket)).body.toString(), /57014/);
});

test('openings that are not Postgres are refused with the cause', async (t) => {
  const { port } = await start(t, { tls: ofServer.files });
  assert.match(await sendAndRead(port, Buffer.from('GET / HTTP/1.1\r\n\r\n')), /invalid length of startup packet/);
  assert.match(await sendAndRead(port, int32(10_005)), /invalid length of startup packet/);
  assert.match(await sendAndRead(port, openingPacket(int32(2 << 16))), /unsupported frontend protocol 2\.0/);
  assert.match(await sendAndRead(port, openingPacket(Buffer.from('\0\x03\0\0user'))), /invalid string/);
  assert.match(await sendAndRead(port, SSL_REQUEST, startupPacket(PLAIN_STARTUP)), /unencrypted data/);
  assert.match(
    await sendAndRead(port, startupPacket(PLAIN_STARTUP), Buffer.from('p\x7f\0\0\0')),
    /invalid message length/,
  );
});

test('a login that takes too long is ended', async (t) => {
  const { port } = await start(t, {}, { loginMs: 200 });
  assert.match(await sendAndRead(port), /did not finish within 200 ms/);
  assert.match(await sendAndRead(port, startupPacket(PLAIN_STARTUP)), /did not finish within 200 ms/);
});

test('a connection over the limit is refused until another leaves', async (t) => {
  const proxy = await start(t, {}, { connections: 1 });
  const first = await proxy.raw();
  assert.match(await sendAndRead(proxy.port, startupPacket(PLAIN_STARTUP)), /53300/);
  await once(first.socket.end().resume(), 'close');
  await proxy.connect();
});
