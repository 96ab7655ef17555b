"""Results as plain lines, for the front ends that show the same text to people and to agents."""
