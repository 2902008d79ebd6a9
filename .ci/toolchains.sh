# Installs the languages, the browser and the linters that the checks use, and puts them on the PATH.
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

missing=()
for need in g++:g++ javac:default-jdk-headless python3:python3 node:nodejs go:golang-go \
  clang++:clang mcs:mono-mcs mono:mono-runtime \
  chromium:chromium chromedriver:chromium-driver; do
  command -v "${need%%:*}" > /dev/null || missing+=("${need#*:}")
done
from_debian python3-selenium "${missing[@]}"

# Only the three commands go on the PATH, so that the tests do not meet this Python.
if [ ! -e "$tools/python/commands" ]; then
  from_debian python3-venv
  /usr/bin/python3 -m venv --clear "$tools/python"
  "$tools/python/bin/pip" install --quiet 'maturin>=1.9,<2' mypy ruff
  mkdir "$tools/python/commands"
  ln -s "$tools"/python/bin/{maturin,mypy,ruff} "$tools/python/commands"
fi
PATH=$PATH:$tools/python/commands

if ! command -v kotlinc > /dev/null; then
  from_conda kotlin --no-deps kotlin=2.3.20
  # The launchers in the prefix's own `bin` work only in an activated environment.
  PATH=$PATH:$tools/kotlin/libexec/kotlin/bin
fi

if ! command -v dotnet > /dev/null; then
  from_conda dotnet dotnet-sdk=10.0.401
  PATH=$PATH:$tools/dotnet/lib/dotnet
fi

if ! command -v actionlint > /dev/null; then
  from_conda actionlint actionlint shellcheck
  PATH=$PATH:$tools/actionlint/bin
fi

if ! command -v pwsh > /dev/null; then
  from_conda powershell powershell=7
  PATH=$PATH:$tools/powershell/bin
fi

from_conda java-25 openjdk=25
export TEENSHARK_JAVAC_25=$tools/java-25/lib/jvm/bin/javac
