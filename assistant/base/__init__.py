"""What every other part needs: errors, the clock, folders, settings and cancelling."""
