"""Alembic's entry point. `migrate` hands it a connection with a transaction already open."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
