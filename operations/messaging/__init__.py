"""What the agents have to say to the owner and to visitors: notifications and conversations."""
