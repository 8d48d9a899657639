"""Russian verse on any topic, in a classic poet's voice."""
