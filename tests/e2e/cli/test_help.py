import tomllib

import typer
from typer.testing import CliRunner

from inkreel.machine import BUNDLE
from ui.cli.main import app


def printed(*arguments):
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0
    return " ".join(result.output.split())


def test_help_has_the_main_commands_first_and_every_summary_whole():
    page = printed("--help")
    assert "Start here: demo Make a video" in page
    assert page.index("Start here:") < page.index("Episodes: produce") < page.index("Your data:")
    for name, command in typer.main.get_command(app).commands.items():
        summary = " ".join(command.help.partition("\n\n")[0].split())
        assert f"{name} {summary}".replace("- ", "-") in page.replace("- ", "-")


def test_a_groups_help_has_whole_summaries_too():
    assert "It narrates only what has not been narrated." in printed("export", "--help")


def test_version_is_the_projects():
    project = tomllib.loads((BUNDLE / "pyproject.toml").read_text("utf-8"))["project"]
    assert printed("--version") == f"inkreel {project['version']}"
