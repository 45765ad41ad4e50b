"""What the user wants forgotten, and all that must go with it."""
