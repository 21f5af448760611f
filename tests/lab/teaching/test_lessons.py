from descent_lab.teaching.lessons import LESSONS


def test_each_lesson_marks_the_answer_that_its_text_gives():
    quizzes = {key: lesson.quiz(*lesson.experiments()) for key, lesson in LESSONS.items()}
    assert {key: quiz.options[quiz.right] for key, quiz in quizzes.items()} == {
        "cost": "A little more than 0",
        "step": "(0.056, 0.2)",
        "rate": "0.5",
        "scaling": "About 50×",
        "sgd": "SGD",
        "newton": "1",
        "momentum": "About 10×",
        "features": "area",
        "overfitting": "Degree 3",
        "ridge": "Halves it",
    }
    assert "It costs 0.24, at θ = (0.4, 0.8)" in quizzes["cost"].answer
    assert "269 times" in quizzes["scaling"].answer
    assert "The slope becomes 0.4," in quizzes["ridge"].answer  # half of 0.8


def test_a_lessons_player_ends_at_the_step_that_its_text_quotes():
    raw, scaled = LESSONS["scaling"].experiments()
    assert (raw.run.last_step, scaled.run.last_step) == (raw.run.converged_step, scaled.run.converged_step)
    assert (
        f"{raw.run.last_step:,} steps against {scaled.run.last_step}"
        in LESSONS["scaling"].quiz(raw, scaled).answer
    )
