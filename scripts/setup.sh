# Sourced by ./run and ./check, which set $root. `set_up NAME` makes .venv and installs requirements/NAME.txt in it.

venv="$root/.venv"
oldest=11 # of Python 3

fail() {
    echo "camrig: $1" >&2
    exit 1
}

find_python() {
    for candidate in "${PYTHON:-python3}" python3.12 python3.13 python3.11 python "${PYENV_ROOT:-${HOME:-}/.pyenv}"/versions/3.1*/bin/python; do
        if "$candidate" -c "import sys; sys.exit(sys.version_info < (3, $oldest))" 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    return 1
}

set_up() {
    # A virtual environment does not survive being moved, so its place is part of the stamp.
    stamp=$({ echo "$root"; cat "$root"/requirements/*.txt "$root/pyproject.toml"; } | cksum)
    if [ -x "$venv/bin/python" ] && [ "$(cat "$venv/$1.stamp" 2>/dev/null)" = "$stamp" ]; then
        return
    fi
    echo "camrig: installing into $venv; this takes a minute or more, once" >&2
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python) || fail "Python 3.$oldest or later is needed; install it, or name it in PYTHON"
        "$python" -m venv --clear "$venv" >/dev/null ||
            fail "cannot make $venv; on Debian or Ubuntu, install python3-venv"
    fi
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --requirement "$root/requirements/$1.txt" --editable "$root" >&2 ||
        fail "pip failed, as it says above; where it has to compile, install build-essential, python3-dev and libx11-dev"
    "$venv/bin/python" -m compileall -q "$root/src" >&2
    echo "$stamp" >"$venv/$1.stamp"
    echo "$stamp" >"$venv/app.stamp"
}
