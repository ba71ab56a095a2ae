import { PROXY_PORT } from '../../config/config.js';
import { postgresUrl } from '../../db/url.js';
import { openClient } from '../connect.js';
import { companyRules, createCompany, type Role, type RoleLogin, ROLES } from '../demo/company.js';
import { EmbeddedPostgres } from '../demo/embedded-postgres.js';
import { RoleSessions } from '../demo/role-sessions.js';
import { freePort, LOOPBACK } from '../free-port.js';
import { respond, runPrompt } from '../prompt/prompt.js';
import { type Stack, startStack } from '../stack.js';
import { stopSignal } from '../stop-signal.js';
import { paint } from '../terminal.js';

const SALARIES = 'What are the names of the 5 employees with the highest salary?';

const TOUR: readonly (readonly [Role, string])[] = [
  ['analyst', SALARIES],
  ['support', SALARIES],
  ['analyst', 'What will the weather be like in Paris tomorrow?'],
];

export async function demo(): Promise<void> {
  const stopped = stopSignal(['SIGINT', 'SIGTERM', 'SIGHUP']);
  console.log('Starting Postgres with a sample shop, and askgate in front of it.');
  const starting = EmbeddedPostgres.start();
  let stack: Stack | undefined;

  const run = async () => {
    const postgres = await starting;
    const logins = await createCompany(postgres);
    const listen = { host: LOOPBACK, port: await freePort(PROXY_PORT) };
    const config = { ...companyRules(), listen, upstream: postgres.target().upstream };
    stack = await startStack(() => config);
    const sessions = new RoleSessions(
      await Promise.all(logins.map((login) => openClient(postgres.target(login), listen))),
    );

    await showTour(sessions);
    printLogins(logins, listen);
    await (process.stdin.isTTY && process.stdout.isTTY ? offerPrompt(sessions) : stayUp());
  };

  try {
    await Promise.race([stopped, run()]);
  } finally {
    await Promise.allSettled([starting.then((postgres) => postgres.stop()), stack?.close()]);
  }
  // A signal may have come during the model's download, which would otherwise run on.
  if (process.stdout.isTTY) console.log();
  process.exit();
}

async function showTour(sessions: RoleSessions): Promise<void> {
  console.log();
  for (const [role, question] of TOUR) {
    sessions.switchTo(role);
    await respond(sessions, question, { echo: true });
  }
}

function printLogins(logins: readonly RoleLogin[], listen: { host: string; port: number }): void {
  console.log("Connect with psql or any Postgres client, and type ASK 'your question';");
  for (const login of logins) {
    console.log(`  ${login.user} ${ROLES[login.user]}\n    ${paint('bold', postgresUrl({ ...listen, ...login }))}`);
  }
  console.log();
}

async function offerPrompt(sessions: RoleSessions): Promise<void> {
  console.log('Or type a question here. \\role support changes role, and Ctrl-C stops the demo.');
  await runPrompt(sessions);
}

function stayUp(): Promise<never> {
  console.log('The demo is up. Ctrl-C stops it.');
  return new Promise(() => {});
}
