#!/usr/bin/env bash
# ./run_all.sh [ARGS]   run `evifuse reproduce ARGS`
# ./run_all.sh test     run the linter, the type checker and the tests
# ./run_all.sh site     build the static site from the executed notebooks
# Each first builds .venv from the lock, unless the active environment already matches it.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

suitable() { "$1" "$root/scripts/check_environment.py" >/dev/null 2>&1; }

wanted=$(cat "$root/.python-version")

# Print the path of this Python if it has the wanted version. It runs in the checkout, so that a
# version manager such as pyenv sees .python-version too.
path_if_wanted() {
  (cd "$root" && "$1" -c '
import sys
if "%d.%d" % sys.version_info[:2] != sys.argv[1]:
    sys.exit(1)
print(sys.executable)' "$wanted" 2>/dev/null)
}

find_python() {
  for candidate in "${PYTHON:-python3}" "python$wanted" python; do
    path_if_wanted "$candidate" && return
  done
  echo "error: the locked versions need Python $wanted; name one in PYTHON" >&2
  return 1
}

python=python
if ! suitable "$python"; then
  python="$root/.venv/bin/python"
  if ! suitable "$python"; then
    echo "Installing the locked versions into .venv; this happens once." >&2
    if ! { path_if_wanted "$python" && "$python" -m pip --version; } >/dev/null 2>&1; then
      base=$(find_python)
      "$base" -m venv --clear "$root/.venv"
    fi
    "$python" -m pip install --quiet --no-deps --no-compile -r "$root/requirements.lock"
    # On every core, unlike pip. A few packages ship files that are not meant to compile.
    "$python" -m compileall -qq -j 0 -x /tests/ "$root/.venv/lib" "$root/src" || true
    "$python" -m pip install --quiet --no-deps --editable "$root"
  fi
  export PATH="$root/.venv/bin:$PATH"
fi

case "${1:-}" in
  test)
    shift
    cd "$root"
    "$python" -m ruff check .
    "$python" -m ruff format --check .
    lint-imports --no-logo
    "$python" -m mypy &  # it would leave a core idle, so the tests start meanwhile
    types=$!
    "$python" -m pytest -n 2 --dist worksteal "$@"
    wait "$types"
    ;;
  site)
    cd "$root"
    "$python" -m sphinx --quiet --fail-on-warning --keep-going -c docs -d .cache/site . site
    echo "Open $root/site/index.html"
    ;;
  *) exec "$python" -m evifuse reproduce "$@" ;;
esac
