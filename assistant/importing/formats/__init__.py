"""One module for each format. `interface` says what a format provides, and `registry` lists them all."""
