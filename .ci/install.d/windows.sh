# Wine for the `windows` tier, and the locale sources that test_platforms.py compiles.
# .ci/run sources this file. The tests fetch their Pythons themselves, with micromamba.

windows_missing=()
command -v wine >/dev/null || windows_missing+=(wine wine64)
command -v x86_64-w64-mingw32-gcc >/dev/null || windows_missing+=(gcc-mingw-w64-x86-64-win32)
[ -f /usr/share/i18n/locales/en_US ] || windows_missing+=(locales)

if ((${#windows_missing[@]})); then
    windows_apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    [ "$(id -u)" = 0 ] || windows_apt=(sudo -n "${windows_apt[@]}")
    {
        "${windows_apt[@]}" update &&
            "${windows_apt[@]}" install --yes --no-install-recommends "${windows_missing[@]}"
    } >/dev/null || echo "The course and windows tiers need: ${windows_missing[*]}" >&2
fi
command -v micromamba >/dev/null || echo "The course and windows tiers need micromamba." >&2
