"""A worker's entry that runs whatever code a test sends."""


def obey(channel):
    names = {"channel": channel}
    while True:
        source = channel.read()
        try:
            exec(source, names)
            outcome = names.pop("result", None)
        except Exception as error:
            outcome = type(error).__name__
        channel.write(ascii(outcome).encode("ascii"))
