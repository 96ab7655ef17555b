"""Work in progress, which is not memory and passes no gate: threads, claims, constraints and feedback.

`plans` judges the plan entries, and `resuming` chooses and words the thread to offer. Warm reads use these.
"""
