"""What an installer is told agrees with what the source needs, and with what is tested."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

import dev

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
EXTRAS = PYPROJECT["tool"]["hatch"]["metadata"]["hooks"]["custom"]["optional-dependencies"]
DEPENDENCIES = PYPROJECT["project"]["dependencies"]
OUR_PACKAGES = PYPROJECT["tool"]["mypy"]["packages"]
RUNS_IN_ANOTHER_ENVIRONMENT = ROOT / "inkreel/providers/music/audiocraft/script.py"
# Several packages share this name, so the next part of an import says which is meant.
GOOGLE = {"genai": "google-genai", "auth": "google-auth", "oauth2": "google-auth"}


def by_name(lines):
    requirements = [Requirement(line) for line in lines if line and not line.startswith("#")]
    return {canonicalize_name(requirement.name): requirement for requirement in requirements}


def pins_in(file):
    return by_name((ROOT / file).read_text("utf-8").splitlines())


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_package_that_the_source_imports_is_declared():
    declared, providers = by_name(DEPENDENCIES + EXTRAS["gpu"]), packages_distributions()
    files = {file for package in OUR_PACKAGES for file in (ROOT / package).rglob("*.py")}
    undeclared = set()
    for file in files - {RUNS_IN_ANOTHER_ENVIRONMENT}:
        for module in imports_of(file):
            top, *rest = module.split(".")
            if top in OUR_PACKAGES or top in sys.stdlib_module_names:
                continue
            names = [GOOGLE[rest[0]]] if top == "google" else providers.get(top, [top])
            if not any(canonicalize_name(name) in declared for name in names):
                undeclared.add(top)
    assert not undeclared


def test_the_pinned_extra_has_the_tested_version_of_all_that_inkreel_needs():
    """If not, renew requirements.txt with the command at its top."""
    pinned, tested = pins_in("requirements.txt"), pins_in("constraints.txt")
    in_both = pinned.keys() & tested.keys()
    assert {name for name in in_both if pinned[name].specifier != tested[name].specifier} == set()
    needed = set(by_name(DEPENDENCIES))
    for name in in_both:
        if not pinned[name].marker:
            needed |= {n for n, r in by_name(requires(name) or []).items() if not r.marker}
    assert needed - in_both == set()


@pytest.mark.parametrize("version", [(3, 10, 9), (3, 11, 4), (3, 11, 5), (3, 14, 9), (3, 15, 0)])
def test_dev_py_refuses_just_the_pythons_that_pyproject_does(monkeypatch, version):
    allowed = SpecifierSet(PYPROJECT["project"]["requires-python"])
    with monkeypatch.context() as patched:
        patched.setattr(sys, "version_info", version)
        reason = dev.unsupported_python()
    assert ("Install 3.14" in reason) == (".".join(map(str, version)) not in allowed)


def test_dev_py_explains_an_intel_mac(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    assert "Intel Macs" in dev.unsupported_python()
