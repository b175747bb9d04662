#!/usr/bin/env bash
# Install the committed project outside the checkout, as a wheel and from git, and run the app and its four jobs.
# This is on the Python of a ZeroGPU Space, which is older than the one that `make` uses.
set -euo pipefail
checkout="$(cd "$(dirname "$0")/.." && pwd)"
scratch="$(mktemp -d)"
trap 'kill "${app:-}" 2>/dev/null || true; rm -rf "$scratch"' EXIT
cd "$scratch"

PYENV_VERSION=3.12 python3.12 -m venv env
env/bin/pip wheel --quiet --no-deps --wheel-dir dist "$checkout"
echo "0,1,0,0,0,0,1,1,1,1,1,1,0,1,0,0,0,0,0,1,0,0,0,0,0,1,0,0,0,0,0,1,0,0,0,0" > cross.csv
xz -dc "$checkout/assets/adult/adult.test.xz" > adult.test

for source in dist/*.whl "git+file://$checkout"; do
    env/bin/pip uninstall --quiet --yes vecinas 2>/dev/null
    env/bin/pip install --quiet "$source"
    env/bin/embeddings words nearest lunes | grep martes
    env/bin/embeddings texts compare "llegó completo" "llegó incompleto" --encoder fast | grep opposite
    env/bin/embeddings photos match cross.csv | grep ": arroz"
    env/bin/embeddings tables predict adult.test | grep -c "50K"

    port="$(env/bin/python -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')"
    env/bin/embeddings app --port "$port" >/dev/null &
    app=$!
    curl --silent --fail --output /dev/null --retry 60 --retry-delay 1 --retry-connrefused "http://127.0.0.1:$port"
    env/bin/python - "$port" <<'PYTHON'
import sys

from gradio_client import Client

client = Client(f"http://127.0.0.1:{sys.argv[1]}", verbose=False)
assert client.predict("lunes", api_name="/nearest_words")["matches"]
assert client.predict("llegó", "no llegó", "fast", api_name="/compare_complaints")["verdict"] == "opposite"
assert client.predict([float(i // 6 == 1 or i % 6 == 1) for i in range(36)], api_name="/match_photo")["label"] == "arroz"
assert client.predict({"age": 19}, api_name="/predict_income")["prediction"] == "<=50K"
PYTHON
    kill "$app"
    echo "installed from $(basename "$source"): all four jobs work"
done

env/bin/pip install --quiet --constraint "$checkout/tests/requirements.txt" pytest hypothesis gensim
cd "$checkout"
"$scratch/env/bin/python" -m pytest --quiet tests/files/test_exports.py tests/words/test_asking.py -k gensim
