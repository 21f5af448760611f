"""A browser that is a rerun behind repeats old values, and they must not count as edits."""

from visitor import Visitor


def test_a_late_echo_does_not_undo_a_change(server):
    visitor = Visitor(server.url)
    visitor.rerun()
    visitor.type(target="height", epochs="3")
    visitor.rerun()
    # The preset sets the epochs. From here on the visitor goes on sending the old field's "3".
    visitor.type(source="Five points: SGD preset")
    for _echo in range(2):
        visitor.rerun()
        assert visitor.verdict == "Still descending after 2,500 steps. y = 0.2905 + 0.8311 × x"
    visitor.leave()
