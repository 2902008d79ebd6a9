# Installs the languages and the browsers that the tests use, and puts them on the PATH.
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"

missing=()
for need in g++:g++ javac:default-jdk-headless python3:python3 node:nodejs go:golang-go \
  clang++:clang mcs:mono-mcs mono:mono-runtime \
  chromium:chromium chromedriver:chromium-driver \
  firefox-esr:firefox-esr; do
  command -v "${need%%:*}" > /dev/null || missing+=("${need#*:}")
done
from_debian python3-selenium "${missing[@]}"

if ! command -v geckodriver > /dev/null; then
  from_conda geckodriver --no-deps geckodriver
  PATH=$PATH:$tools/geckodriver/bin
fi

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
