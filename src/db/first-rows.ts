/** A SELECT that stops after `count` rows. The query has no closing semicolon. */
export function firstRows(sql: string, count: number): string {
  return `SELECT * FROM (\n${sql}\n) AS answer LIMIT ${count}`;
}
