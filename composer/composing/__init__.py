"""From a topic to a poem."""
