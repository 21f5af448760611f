"""The data, its scaling, cost, gradient and curvature, and the exact solution."""
