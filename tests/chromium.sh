# Sourced after common.sh by the tests that need a browser. Sets $python, which has Playwright, and $chromium.
#
# Needs Python with venv and pip. Installs Playwright under target/, and Chromium by apt if it is
# missing; CHROMIUM may name another build.
export PYTHONUTF8=1

if [[ -z ${CHROMIUM:-} ]] && ! command -v chromium >/dev/null; then
    step "Installing Chromium"
    apt_install chromium fonts-liberation fonts-noto-cjk || fail "cannot install Chromium; install it, or name it in CHROMIUM"
fi
chromium=${CHROMIUM:-$(command -v chromium)}

step "Installing Playwright"
tools=$(cd "$root" && realpath -m "${CARGO_TARGET_DIR:-target}/browser-python")
python3 -m venv "$tools" &>pip.log
"$tools/bin/pip" install --quiet --disable-pip-version-check "playwright==${playwright:-1.66.1}" &>>pip.log
python=$tools/bin/python
