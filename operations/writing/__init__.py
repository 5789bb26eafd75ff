"""Writing with Arthur: commissions, plans, drafts, and what he learns from each chapter."""
