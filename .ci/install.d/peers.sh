# Node.js 22.19 or later for the `peers` tier. .ci/run sources this file.
# The tests install their pinned npm packages themselves: see scripts/tests/peers.py.

peers_node_is_new_enough() {
    node -e 'const [a, b] = process.versions.node.split(".").map(Number);
             process.exit(a > 22 || (a === 22 && b >= 19) ? 0 : 1)' 2>/dev/null
}

if ! peers_node_is_new_enough; then
    peers_node="${LABS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/boundary-labs}/node-22"
    if [ ! -x "$peers_node/bin/node" ] && command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$peers_node" \
            --channel conda-forge "nodejs=22.22.3" || echo "micromamba failed." >&2
    fi
    if [ -x "$peers_node/bin/node" ]; then
        # Named rather than put on PATH, so that no other tier's programs change.
        export LABS_NODE="$peers_node/bin/node"
    else
        echo "The peers tier needs Node.js 22.19 or later, or micromamba to fetch it." >&2
    fi
fi
