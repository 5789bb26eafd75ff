"""When each word and sentence of a recording is spoken."""
