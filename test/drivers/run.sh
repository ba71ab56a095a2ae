#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/../.."
export ASKGATE_TEST_PG_BIN=${ASKGATE_TEST_PG_BIN:-/usr/lib/postgresql/15/bin}

test/drivers/install.sh
# `npm test` runs node-postgres and postgres.js on the packaged Postgres. Here they meet the other one.
node --import tsx --test --test-concurrency=1 --test-reporter=spec \
  test/drivers/matrix.ts test/proxy/{forms,guarded,transcripts}.test.ts
