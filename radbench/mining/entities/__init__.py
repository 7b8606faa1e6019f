"""Sorts terms into the labels of a scheme, as Antony and Mahalakshmi's integrated classifier does."""
