"""How the facade's methods behave across processes."""

PARTS = ("alarm", "clients", "coach", "custodian", "gate", "library", "tutor")
# These take up where they left off, so a holder that closes hands them back rather than waiting for them.
RESUMABLE = {"sleep", "practise", "purge", "library.index", "library.bring_in", "coach.train"}
STREAMS = {"ask", *RESUMABLE}
# Hints from the keyboard, which are not worth waiting for a new holder.
FLEETING = {"wake", "stop", "anticipate"}
# A new holder has to be told these again.
STANDING = ("enter", "sleep_when_idle")
HOLDERS_ONLY = {"close", "sleep_and_close", "create_vault", "host", "another_seat", "leave"}
JOIN = "join"
