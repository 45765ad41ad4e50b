"""Takes a turn of a conversation: recalls, assembles the prompt and answers."""
