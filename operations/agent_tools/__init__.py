"""The agents at work: their tools, conversations, scheduled rounds and Teo's briefing."""
