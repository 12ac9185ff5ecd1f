"""A worker's entry that runs whatever code a test sends. None asks it for a copy."""

from grader.worker.copies import Copier


def obey(channel):
    names = {"channel": channel}
    copier = Copier(channel)
    while True:
        source = channel.read()
        if source is None:
            copier.fork()
            continue
        try:
            exec(source, names)
            outcome = names.pop("result", None)
        except Exception as error:
            outcome = type(error).__name__
        channel.write(ascii(outcome).encode("ascii"))
