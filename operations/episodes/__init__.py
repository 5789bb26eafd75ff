"""Episodes: where each stands, the steps that advance it, and the edits that set it back."""
