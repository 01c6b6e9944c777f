# Chromium, Firefox and npm for the `browser` tier. .ci/run sources this file.
# Playwright drives the system's browsers, so it downloads none of its own.

browser_missing=()
if [ -z "${LABS_CHROMIUM:-}" ] && ! command -v chromium google-chrome >/dev/null; then
    browser_missing+=(chromium fonts-liberation)
fi
if [ -z "${LABS_FIREFOX:-}" ] && ! command -v firefox-esr firefox >/dev/null; then
    browser_missing+=(firefox-esr)
fi
command -v npm >/dev/null || browser_missing+=(npm)

if ((${#browser_missing[@]})); then
    browser_apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    [ "$(id -u)" = 0 ] || browser_apt=(sudo -n "${browser_apt[@]}")
    {
        "${browser_apt[@]}" update &&
            "${browser_apt[@]}" install --yes --no-install-recommends "${browser_missing[@]}"
    } >/dev/null || echo "The browser tier needs: ${browser_missing[*]}" >&2
fi
