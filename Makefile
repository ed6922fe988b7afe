PYTHON ?= python3
BIN := .venv/bin
SHARED ?= ../shared
PITCHES ?= $(SHARED)/data/statcast $(SHARED)/data/statcast_2025
TRAINING ?= 2023-2025
FOLDER ?= data/bundle

.PHONY: install demo test test-system lint reference bench accuracy projections advice profiles bundle projector classifier

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/stockyard demo

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile -m 'not slow' --ignore stockyard_tests/system

# Several whole runs, and the real UI, daemon, cluster and wheel. Needs Chromium, Firefox and Postgres.
test-system: install
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev,cluster]'
	$(BIN)/pytest -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: install
	$(BIN)/python -m stockyard_assets.store.tables.reference > docs/columns.md

bench: install
	$(BIN)/python -m benchmarks.speed --shared $(SHARED) $(if $(SEASONS),--seasons $(SEASONS)) $(if $(GAMES),--games $(GAMES))

accuracy: install
	$(BIN)/python -m benchmarks.accuracy --shared $(SHARED)
	$(BIN)/python -m benchmarks.devices --shared $(SHARED)

projections: install
	$(BIN)/stockyard run $(addprefix --from ,$(PITCHES)) --from $(SHARED)/data/lines \
		--train-seasons 2023,2024 --data-dir data/projections
	$(BIN)/python -m benchmarks.projections data/projections --shared $(SHARED)

advice: install
	$(BIN)/python -m benchmarks.advice --shared $(SHARED)

# The summary of MLB's pitches that ships, from any folder that holds whole seasons.
profiles: install
	$(BIN)/python -m stockyard_assets.advice.reference $(FOLDER)

bundle: install
	rm -rf data/bundle
	$(BIN)/stockyard run $(addprefix --from ,$(PITCHES)) --train-seasons $(TRAINING) --data-dir data/bundle
	$(BIN)/python -m stockyard_assets.registry.shipping data/bundle
	$(MAKE) profiles FOLDER=data/bundle

# The shipped projection weights stop at 2023, so that the figures for later seasons are out of sample.
projector: install
	rm -rf data/projector
	$(BIN)/stockyard run --from $(SHARED)/data/statcast/2023.parquet --from $(SHARED)/data/lines --train-seasons 2023 \
		--data-dir data/projector
	$(BIN)/python -m stockyard_assets.projection.shipping data/projector 2023

# Types the pitches that a device's file leaves untagged. Run `make bundle` first.
classifier: install
	$(BIN)/python -m stockyard_assets.pitches.classification.fitting data/bundle 2023 2024
