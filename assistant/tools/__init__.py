"""What Dormouse can do besides chat: reminders, lists, sums and searching its memory."""
