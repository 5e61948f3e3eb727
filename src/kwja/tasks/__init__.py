"""One file a task, in NumPy only. `base.Task` is what each gives, and `registry` lists them in order."""
