"""The parts of train_accurate.py."""
