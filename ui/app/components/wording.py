"""The operations' advice, for an author who has buttons and fields instead of commands."""

import re

_IN_THE_APP = {
    r"Add one with `inkreel import FILE`": "Add one under Import",
    r"Lock it with `inkreel lock [^`]+`": "Lock it on the book's page",
    r"Run `inkreel lock [^`]+`": "Lock one first",
    r"Start one with `inkreel produce [^`]+`": "Add one on the project's page",
    r"Run `inkreel embed --book [^`]+`": "Choose “Fill it” on the book's page",
    r"`inkreel embed` fills the gap": "you choose “Fill it” on the book's page",
    r"of the book\. --take-out-locked does that": "on the book's page",
    r"name (it|the language) with --language": (
        "start again, and give the language under “If it is read wrongly”"
    ),
    r"name its encoding with --encoding": "give its encoding under “If it is read wrongly”",
    r"Try --encoding ": "Try ",
    r"takes it with --new-providers": "takes it once you change its providers",
    r"Give --language two letters": "Give two letters",
    r"Run `inkreel adopt [^`]+`, which": "Choose Adopt on its page in the Bookstore, which",
    r"Plan more with `inkreel replan [^`]+`": "Choose “Plan more”",
    r"`inkreel check` does that": "“Check the book” does that",
    r"Sign in with `inkreel youtube sign-in[^`]*`": "Sign in under System, Channels",
    r"with `inkreel book set`": "in its details",
    r"To agree, give --pay-again \([^)]+\)": "Retry asks you first",
    r"Name it with --client": "Choose it first",
    r"Give --again to upload it as a new video": "It can go up as a new video",
    r"Set INKREEL_MONTHLY_CAP higher, or to none,": "Raise the cap under System, Spending",
    r"`inkreel doctor` names": "The System page names",
    r"(asked again at: )segmentation": r"\1cuts",
    r"(asked again at: [a-z, ]*)final": r"\1video",
}


def for_the_app(message: str) -> str:
    for advice, instead in _IN_THE_APP.items():
        message = re.sub(advice, instead, message)
    return message
