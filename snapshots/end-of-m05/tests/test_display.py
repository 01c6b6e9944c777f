"""What a customer or a model wrote is shown in the terminal, and never obeyed."""

from resolver.display import say


def test_text_cannot_steer_the_terminal(capsys):
    say("Refund $1\x1b[2K\u202e")
    assert capsys.readouterr().out == "Refund $1\\x1b[2K\\u202e\n"
