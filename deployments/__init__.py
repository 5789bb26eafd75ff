"""The runners, and the Prefect servers and workers that they run flows on."""
