"""What compare.py runs: each suite makes tests for the harness."""
