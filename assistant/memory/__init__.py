"""The records of an open vault, their index, and the rules that hold for facts."""
