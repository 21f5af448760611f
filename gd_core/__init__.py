"""Gradient descent on linear regression, in numpy alone."""
