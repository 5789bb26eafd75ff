"""The Streamlit app, where the author reads, edits and reviews."""
