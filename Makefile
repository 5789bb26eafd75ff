# Each target first sets up .venv. Without Make, run `python dev.py TARGET`.
PYTHON ?= python3

.PHONY: demo test test-fast lint docs setup
demo test test-fast lint docs setup:
	$(PYTHON) dev.py $@
