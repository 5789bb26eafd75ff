"""The runner that a face hands to operations."""

from deployments.local import LocalRunner
from models.workspace import Workspace
from operations.runner import Runner


def runner_for(workspace: Workspace) -> Runner:
    return LocalRunner(workspace)
