"""The harness with which `nx-impact verify` reads and runs Python. It needs only the standard library."""
