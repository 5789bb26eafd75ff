"""Arthur's work: commissions, plans, drafts, and what he learns from each locked chapter."""
