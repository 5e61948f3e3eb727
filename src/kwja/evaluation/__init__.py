"""Scoring models on gold data, through the stages that users run. Needs the `train` extra."""
