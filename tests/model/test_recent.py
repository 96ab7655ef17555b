from brain.model.recent import Recent


def test_the_value_that_was_asked_for_longest_ago_makes_room():
    made = []
    recent = Recent(lambda key: made.append(key) or key.upper(), len, room=6)

    answers = [recent(key) for key in ("aaa", "bb", "aaa", "cc", "aaa", "bb")]

    assert answers == ["AAA", "BB", "AAA", "CC", "AAA", "BB"]
    assert made == ["aaa", "bb", "cc", "bb"]


def test_a_value_that_is_larger_than_the_room_stays_until_the_next():
    made = []
    recent = Recent(lambda key: made.append(key) or key, len, room=2)

    for key in ("large", "large", "a", "b", "a", "large"):
        recent(key)

    assert made == ["large", "a", "b", "large"]
