"""`inkreel up`: a Prefect server, its workers and the app, and what keeps them running."""
