"""Working with prose: markup, words, stems, sentences, names, search ranking and tokens."""
