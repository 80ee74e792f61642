# shellcheck shell=bash
step "Loading what split keeps into PostgreSQL, and the worked jobs"
install_debian postgresql

server=$(dirname "$(find /usr/lib/postgresql -name pg_ctl | sort -V | tail -1)")
data=$(mktemp -d)
# The server refuses to run as root.
as_owner=()
if [ "$(id -u)" = 0 ]; then
  chown postgres "$data"
  as_owner=(runuser -u postgres -- env -C "$data")
fi
trap '"${as_owner[@]}" "$server/pg_ctl" -D "$data" -s -m immediate stop; rm -rf "$data"' EXIT

export PGHOST=127.0.0.1 PGPORT=$((20000 + RANDOM % 10000)) PGUSER=postgres PGDATABASE=postgres
"${as_owner[@]}" "$server/initdb" -D "$data" -U postgres -A trust -E UTF8 --no-locale --no-sync >/dev/null
"${as_owner[@]}" "$server/pg_ctl" -D "$data" -s -l "$data/log" -w start \
  -o "-h $PGHOST -p $PGPORT -k $data"
cargo test --workspace --test cli -- --ignored postgres:: jobs::
