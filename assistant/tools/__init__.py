"""What Dormouse can do besides talk: reminders, lists, sums and searching its memory."""
