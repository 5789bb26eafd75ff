"""The generators of speech, pictures, music and vectors, one small interface a role."""
