#!/usr/bin/env bash
# Times the whole `teenshark solve` process against benches/baseline.cpp, in shuffled turns, and
# prints the ratios of the medians. Every answer is checked. Needs g++, taskset and iconv.
#
# Usage: benches/against_baseline.sh [BOARDS [ROUNDS [PATTERN OF CASES]]]
# TEENSHARK names the binary to time, and OTHER another release to compare it with.
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."
boards=${1:-2000000}
rounds=${2:-11}
pattern=${3:-.}
work=${WORK:-$(mktemp -d)}
[ -n "${WORK:-}" ] || trap 'rm -rf "$work"' EXIT

if [ -z "${TEENSHARK:-}" ]; then
  cargo build --release --quiet
  TEENSHARK=$PWD/target/release/teenshark
fi
g++ -O3 -march=native benches/baseline.cpp -o "$work/baseline"
cd "$work"
rm -f times\ *

generate() { "$TEENSHARK" gen -q --seed 1 --count "$boards" --layout "$1"; }
# Each case: its name, the flags of `solve`, and the command that writes its input.
cases=(
  "lines||generate lines"
  "CSV to CSV|--format csv|generate csv"
  "routes|--route|generate lines"
  "judge layout||generate judge"
  "CRLF||sed 's/$/\\r/' lines.in"
  "space at line ends||sed 's/$/ /' lines.in"
  "comma and space||sed 's/ /, /g' lines.in"
  "padded judge rows||generate judge | awk '{ for (i = 1; i <= NF; i++) printf \"%3d\", \$i; print \"\" }'"
  "uneven spaces||awk '{ \$(NR % 31 + 1) = \$(NR % 31 + 1) substr(\"   \", 1, NR % 4); print }' lines.in"
  "headings||generate judge | awk 'NR % 5 == 1 { print \"예제 입력\", ++n } 1'"
  "quoted CSV||generate csv | sed 's/,/\",\"/g; s/.*/\"&\"/'"
  "Korean ids to CSV|--format csv|generate csv | sed '2,\$s/^/상어 /'"
  "board column||awk 'NR == 1 { print \"id,board\" } { print NR \",\" \$0 }' lines.in"
  "JSON lines||sed 's/ /, /g' lines.in | awk '{ print \"{\\\"id\\\": \\\"b\" NR \"\\\", \\\"board\\\": [\" \$0 \"]}\" }'"
  "7.0||generate csv | sed '2,\$s/,[0-9]*/&.0/g'"
  "reordered columns||generate csv | sed -E 's/^([^,]*),([^,]*),([^,]*),(.*)/\\3,\\1,\\4,\\2/'"
  "UTF-16||iconv -t UTF-16 lines.in"
  "kept columns|--keep-columns|generate csv | sed 's/$/,note/'"
)

[ -e lines.in ] || generate lines > lines.in
./baseline < lines.in > expected
names=()
runs=("baseline|taskset -c 0 ./baseline < lines.in")
for case in "${cases[@]}"; do
  IFS='|' read -r name flags make <<< "$case"
  [[ $name =~ $pattern ]] || continue
  [ -e "$name.in" ] || eval "$make" > "$name.in"
  names+=("$name")
  for cores in 0 0,1; do
    runs+=("$name $cores|taskset -c $cores \"\$TEENSHARK\" solve -q $flags '$name.in'")
    if [ -n "${OTHER:-}" ] && [[ $name =~ ^(lines|CSV\ to\ CSV)$ ]]; then
      runs+=("$name $cores other|taskset -c $cores \"\$OTHER\" solve -q $flags '$name.in'")
    fi
  done
done

sync
for round in $(seq 0 "$rounds"); do
  # In a fixed order, the same case would always be the one to wake the second core.
  mapfile -t order < <(shuf -e "${runs[@]}")
  for run in "${order[@]}"; do
    rm -f out
    start=$EPOCHREALTIME
    eval "${run#*|}" > out
    end=$EPOCHREALTIME
    if [ "$round" -gt 0 ]; then
      echo $((${end/./} - ${start/./})) >> "times ${run%%|*}"
    else
      # The first round warms the cache and checks the answers.
      cut -f 1 out | sed 's/.*,//; /answer/d' | cmp - expected
    fi
  done
done

median() { [ ! -e "times $1" ] || sort -n "times $1" | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }
echo "baseline: $(($(median baseline) * 1000 / boards)) ns a board"
printf '%-20s %9s %9s %9s %9s %s\n' case ns/board 'one core' two gain "${OTHER:+against the other}"
for name in "${names[@]}"; do
  echo "$(median baseline) $(median "$name 0") $(median "$name 0,1")" \
    "$(median "$name 0 other") $(median "$name 0,1 other")" |
    awk -v name="$name" -v boards="$boards" '{
      printf "%-20s %9.1f %8.1fx %8.1fx %8.2fx", name, $2 * 1000 / boards, $1 / $2, $1 / $3, $2 / $3
      print NF == 5 ? sprintf(" %.2fx %.2fx", $4 / $2, $5 / $3) : ""
    }'
done
