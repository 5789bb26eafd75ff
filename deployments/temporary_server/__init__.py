"""The Prefect server that a command starts for itself when the stack is not up."""
