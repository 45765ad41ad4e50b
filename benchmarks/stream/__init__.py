"""How it improves along a stream of tasks: see docs/benchmarks.md."""
