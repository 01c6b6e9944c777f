# A PostgreSQL server for the `postgres` tier. .ci/run sources this file.
# The tests start and stop it themselves: see scripts/tests/postgres_server.py.

if ! command -v initdb >/dev/null && ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
    postgres_sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    {
        $postgres_sudo apt-get update -qq &&
            $postgres_sudo env DEBIAN_FRONTEND=noninteractive \
                apt-get install -qq --yes --no-install-recommends postgresql >/dev/null
    } || echo "The postgres tier needs PostgreSQL, and apt-get could not install it." >&2
fi
