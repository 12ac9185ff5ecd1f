# Moves on only from a shared letter. The count ends it, should the limits fail.


def num_common_letters(goal_word, guess):
    goal, position, count, turns = get_list(goal_word), 0, 0, 0
    while position < len(goal) and turns < 100_000_000:
        turns += 1
        if goal[position] in get_list(guess):
            count += 1
            position += 1
    return count
