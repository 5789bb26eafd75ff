"""One script for each page. A folder called `pages` would be taken over by Streamlit."""
