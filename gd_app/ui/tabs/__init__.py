"""The tabs under the home page's player."""
