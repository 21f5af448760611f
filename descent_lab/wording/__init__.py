"""The core's numbers and codes, put into words. The page, the command line and the exports share them."""
