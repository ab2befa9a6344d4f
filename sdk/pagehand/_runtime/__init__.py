"""Tools at work: the registry, execution, deadlines, and the session on the port."""
