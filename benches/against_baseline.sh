#!/usr/bin/env bash
# Times the whole `teenshark solve` process against benches/baseline.cpp, in shuffled turns, and
# prints the ratios of the medians. Needs g++ and taskset.
#
# Usage: benches/against_baseline.sh [BOARDS [ROUNDS]]
set -euo pipefail
export LC_ALL=C
cd "$(dirname "$0")/.."
boards=${1:-2000000}
rounds=${2:-21}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if [ -z "${TEENSHARK:-}" ]; then
  cargo build --release --quiet
  TEENSHARK=$PWD/target/release/teenshark
fi
g++ -O3 -march=native benches/baseline.cpp -o "$work/baseline"
cd "$work"

for layout in lines judge csv; do
  "$TEENSHARK" gen -q --seed 1 --count "$boards" --layout $layout -o $layout
done
sed 's/$/\r/' lines > crlf
sed '0~1000s/ /  /' lines > irregular
# Boards whose best route has eight bites or more, repeated up to a quarter of the count.
"$TEENSHARK" solve -q --route lines | paste - lines | awk -F '\t' 'split($2, fish, " ") >= 8 { print $3 }' |
  awk -v count=$((boards / 4)) '{ kept[NR] = $0 } END { for (i = 0; i < count; i++) print kept[i % NR + 1] }' > long

# Each case: its name, the case that it is compared with, and its command.
one="taskset -c 0"
solve='"$TEENSHARK" solve -q'
cases=(
  "baseline|baseline|$one ./baseline < lines"
  "one core|baseline|$one $solve -j 1 lines"
  "one core, --split boards|baseline|$one $solve -j 1 --split boards lines"
  "two cores|baseline|taskset -c 0,1 $solve -j 2 lines"
  "two cores, --split boards|baseline|taskset -c 0,1 $solve -j 2 --split boards lines"
  "judge layout|baseline|$one $solve -j 1 judge"
  "CSV with ids, to CSV|baseline|$one $solve -j 1 --format csv csv"
  "CRLF|baseline|$one $solve -j 1 crlf"
  "1 row in 1,000 irregular|baseline|$one $solve -j 1 irregular"
  "baseline, long hunts|baseline, long hunts|$one ./baseline < long"
  "long hunts|baseline, long hunts|$one $solve -j 1 long"
)

sync
for round in $(seq 0 "$rounds"); do
  # In a fixed order, the same case would always be the one to wake the second core.
  [ "$round" -eq 0 ] && order=("${cases[@]}") || mapfile -t order < <(shuf -e "${cases[@]}")
  for case in "${order[@]}"; do
    IFS='|' read -r name against command <<< "$case"
    rm -f "out $name"
    start=$EPOCHREALTIME
    eval "$command" > "out $name"
    end=$EPOCHREALTIME
    if [ "$round" -gt 0 ]; then
      echo $((${end/./} - ${start/./})) >> "times $name"
    else
      # The first round warms the cache and checks the answers.
      awk -F , '$NF != "answer" { print $NF }' "out $name" | cmp - "out $against"
    fi
  done
done

median() { sort -n "times $1" | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }
printf '%-28s %9s %7s\n' case ns/board ratio
for case in "${cases[@]}"; do
  IFS='|' read -r name against _ <<< "$case"
  awk -v name="$name" -v ours="$(median "$name")" -v theirs="$(median "$against")" \
    -v count="$(wc -l < "out $against")" \
    'BEGIN { printf "%-28s %9.1f %6.1fx\n", name, ours * 1000 / count, theirs / ours }'
done
