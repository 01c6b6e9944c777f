# Wine for the `windows` tier, and the locale sources that test_platforms.py compiles.
# .ci/run sources this file. The tests fetch their Pythons themselves, with micromamba.

windows_missing=()
command -v wine >/dev/null || windows_missing+=(wine wine64)
command -v x86_64-w64-mingw32-gcc >/dev/null || windows_missing+=(gcc-mingw-w64-x86-64-win32)
[ -f /usr/share/i18n/locales/en_US ] || windows_missing+=(locales)

windows_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    [ "$(id -u)" = 0 ] || apt=(sudo -n "${apt[@]}")
    "${apt[@]}" update && "${apt[@]}" install --yes --no-install-recommends "$@"
} >/dev/null

if ((${#windows_missing[@]})); then
    windows_install "${windows_missing[@]}" ||
        echo "The course and windows tiers need: ${windows_missing[*]}" >&2
fi
# Without the preloader, Linux now and then puts a program's heap at an address that
# Windows reserves, and the program fails to start. Debian 12 packages it separately.
# Other systems may not, so it is asked for alone.
if ! compgen -G '/usr/lib/wine/wine*-preloader' >/dev/null; then
    windows_install wine64-preloader ||
        echo "Without Wine's preloader, the windows tier may fail at random." >&2
fi
command -v micromamba >/dev/null || echo "The course and windows tiers need micromamba." >&2
