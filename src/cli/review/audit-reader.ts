import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { PassThrough, pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';

const auditLine = z.object({
  event: z.enum(['question', 'denial']),
  database: z.string(),
  loginRole: z.string(),
  question: z.string().optional(),
  mode: z.string().optional(),
  decision: z.string().optional(),
  code: z.string().nullish(),
  reason: z.string().nullish(),
  correction: z.string().optional(),
});

/** The fields that a review reads. */
export type AuditLine = z.infer<typeof auditLine>;

/** Streams a log, which may be far larger than memory. A line that is no audit record comes as null. */
export async function* readAuditLog(file: string): AsyncGenerator<AuditLine | null> {
  const unpack = file.endsWith('.gz') ? createGunzip() : new PassThrough();
  // A failure reaches the loop below, through the last stream.
  const input = pipeline(createReadStream(file), unpack, () => {});
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      if (line.trim() !== '') yield parseLine(line.trim());
    }
  } catch (cause) {
    throw new Error(`could not read "${file}": ${(cause as Error).message}`, { cause });
  }
}

function parseLine(line: string): AuditLine | null {
  try {
    return auditLine.parse(JSON.parse(line));
  } catch {
    return null;
  }
}
