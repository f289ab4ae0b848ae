"""The searches: short loops on the engine that choose a code table."""
