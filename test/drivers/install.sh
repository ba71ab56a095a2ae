#!/usr/bin/env bash
# Fetches the drivers and builds their client programs. .ci/run lists the system packages that this needs.
set -euo pipefail
cd "$(dirname "$0")/clients"
built=$PWD/../../../node_modules/.cache/drivers
jdbc=42.7.15

[ -x "$built/python/bin/pip" ] || python3 -m venv "$built/python"
"$built/python/bin/pip" install --quiet --disable-pip-version-check -r requirements.txt

if [ ! -f "$built/java/postgresql-$jdbc.jar" ]; then
  rm -rf "$built/java"
  mvn --batch-mode --quiet dependency:copy "-Dartifact=org.postgresql:postgresql:$jdbc" "-DoutputDirectory=$built/java"
fi
javac -d "$built/java" JdbcClient.java

go build -buildvcs=false -o "$built/pgx" .
