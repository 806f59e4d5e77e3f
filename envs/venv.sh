# Sourced by ./run and ./check: makes .venv with the pinned packages, unless it is up to date.
# It needs ROOT (the checkout), and puts .venv first on PATH.

fail() {
    echo "mathmill: $*" >&2
    exit 1
}

is_recent() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

find_python() {
    local candidate
    for candidate in ${PYTHON:+"$PYTHON"} ${PYTHON:-python3 python3.13 python3.12 python3.11 python}; do
        if is_recent "$candidate"; then
            echo "$candidate"
            return
        fi
    done
    fail "Python 3.11 or later is needed, and ${PYTHON:-python3} is" \
        "$("${PYTHON:-python3}" --version 2>/dev/null || echo missing); install one, or set PYTHON to it."
}

explain_failed_install() {
    tail -n 15 "$1" >&2
    fail "the packages could not be installed; pip's whole output is in $1"
}

install_packages() {
    local python log="$VENV/install.log"
    if ! is_recent "$VENV/bin/python" || ! "$VENV/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python) || exit 1
        "$python" -m venv "$VENV" >/dev/null 2>&1 ||
            fail "$python cannot make $VENV; on Debian and Ubuntu, install python3-venv."
    fi
    echo "mathmill: installing the pinned packages into $VENV; this takes a few minutes, once." >&2
    {
        "$VENV/bin/python" -m pip install --requirement "$ROOT/requirements.lock" &&
            "$VENV/bin/python" -m pip install --no-deps --no-build-isolation --editable "$ROOT"
    } >"$log" 2>&1 || explain_failed_install "$log"
}

VENV="$ROOT/.venv"
# The path is part of the stamp, because a virtual environment does not survive a move.
stamp="$ROOT $(cat "$ROOT/requirements.lock" "$ROOT/pyproject.toml" | cksum)"
# A second ./run waits for the first one's installation, where the system has flock.
exec 9<"$ROOT/requirements.lock"
flock 9 2>/dev/null || true
if [ ! -x "$VENV/bin/python" ] || [ "$(cat "$VENV/installed" 2>/dev/null)" != "$stamp" ]; then
    install_packages
    echo "$stamp" >"$VENV/installed"
fi
exec 9<&-
export PATH="$VENV/bin:$PATH"
# Where PYTHONDONTWRITEBYTECODE is set, as in many containers, each job would compile the library again.
python -m compileall -q "$ROOT/scripts" >/dev/null || true
