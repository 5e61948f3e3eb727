#!/usr/bin/env bash
# Builds the wheel of the last commit from a git URL, and runs it without torch, away from the checkout.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
cd "${1:?usage: check_install.sh SCRATCH_FOLDER}"
trap 'test ! -e errors || cat errors' EXIT

python3 -m venv user
user/bin/pip wheel -q --no-deps -w wheels "git+file://$checkout"
test "$(cat wheels/kwja-*.whl | wc -c)" -lt 50000000
user/bin/pip install -q wheels/kwja-*.whl "$checkout/models/large"
for size in tiny base large; do
  user/bin/kwja --model-size $size --tasks typo,char,word --text "太郎は京都大学に行った。彼は図書館で本を借りた。" 2> errors |
    user/bin/python -c '
import importlib.util, sys, rhoknp
document = rhoknp.Document.from_knp(sys.stdin.read())
assert importlib.util.find_spec("torch") is None
assert document.named_entities and document.clauses and document.pas_list
assert any(unit.get_coreferents() for unit in document.base_phrases)'
  test ! -s errors
done
echo "the installed package works"
