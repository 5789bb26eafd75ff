"""Google's Gemini API, through google-genai."""
