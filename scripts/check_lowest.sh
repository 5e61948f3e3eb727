#!/usr/bin/env bash
# Runs the command, a corpus job and the server with the lowest version of each dependency that pyproject.toml allows.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
cd "${1:?usage: check_lowest.sh SCRATCH_FOLDER}"

python3 -m venv lowest
lowest/bin/python - "$checkout/pyproject.toml" > lowest.txt << 'END'
import sys, tomllib
project = tomllib.load(open(sys.argv[1], "rb"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["serve"]:
    print(requirement.replace(">=", "=="))
END
lowest/bin/pip install -q --no-compile -r lowest.txt
kwja=(env PYTHONPATH="$checkout/src" lowest/bin/python -m kwja)

"${kwja[@]}" --help > /dev/null
"${kwja[@]}" annotate --help > /dev/null
echo "太郎は京都大学に行った。彼は図書館で本を借りた。" | iconv -f utf-8 -t cp932 > lowest-input.txt
"${kwja[@]}" --tasks typo,char,word --filename lowest-input.txt | grep "^太郎 たろう" > /dev/null
"${kwja[@]}" annotate lowest-input.txt --output lowest-job --output-format jsonl --model-size tiny

lowest/bin/python - "${kwja[@]}" << 'END'
import json, subprocess, sys, urllib.request
with subprocess.Popen([*sys.argv[1:], "serve", "--port=0", "--jobs=1"], stderr=subprocess.PIPE, text=True) as server:
    try:
        address = server.stderr.readline().split()[-1]
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        for route in ("/", "/health", "/openapi.json"):
            fetch(address + route)
        body = json.dumps({"text": "猫が寝た。"}).encode()
        reply = fetch(urllib.request.Request(f"{address}/analyze", body, {"Content-Type": "application/json"}))
        assert "猫 ねこ" in reply.read().decode()
    finally:
        server.terminate()
END
echo "the lowest versions work"
