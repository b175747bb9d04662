PYTHON ?= $(firstword $(shell command -v python$$(cat .python-version)) python3)
BIN := .venv/bin

run: .venv/app
	$(BIN)/python app.py

# Two test files at a time, with a thread each so that they don't fight over the cores.
test: .venv/tests
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: .venv/tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/app: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	@# On Linux, PyPI's torch brings 4.5 GB of CUDA. With no NVIDIA card, take the CPU build if its index answers.
	@if [ "$$(uname)" = Linux ] && ! command -v nvidia-smi >/dev/null; then \
		$(BIN)/python -m pip install --quiet uv && UV_HTTP_RETRIES=0 $(BIN)/uv pip install --quiet --python $(BIN)/python \
			--no-deps --torch-backend cpu "$$(grep '^torch==' requirements.txt)" 2>/dev/null \
			|| echo "The CPU build of torch is out of reach, so pip will choose."; \
	fi
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/tests: .venv/app tests/requirements.txt
	$(BIN)/python -m pip install --quiet -r tests/requirements.txt
	touch $@

.PHONY: run test lint
