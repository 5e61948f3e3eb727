"""A kwja model folder. kwja finds it through this package."""
