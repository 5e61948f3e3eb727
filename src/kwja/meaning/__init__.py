"""Who did what: mentions, chains and events, derived from the links when they are asked for."""
