"""Any server that speaks OpenAI's API, such as Ollama or llama.cpp, through the openai SDK."""
