# Each target first sets up .venv. Without Make, run `python dev.py TARGET`.
PYTHON ?= python3

.PHONY: demo test lint setup
demo test lint setup:
	$(PYTHON) dev.py $@
